#include "tools/runtime/tables/Vectors.h"

#include "llvm/ADT/StringExtras.h"

using namespace asap::tables;
using Kind = Value::Kind;
using Values = std::vector<Value>;

/// Destroys `made`.
static Value printed(Kind kind, double number, duckdb_value made) {
  Owned<duckdb_value, duckdb_destroy_value> value(made);
  char *text = duckdb_get_varchar(value);
  Value result{kind, number, text};
  duckdb_free(text);
  return result;
}

template <typename T, typename Convert>
static Values readEach(duckdb_vector vector, idx_t size, Convert convert) {
  Values values(size);
  const uint64_t *validity = duckdb_vector_get_validity(vector);
  T *data = dataOf<T>(vector);
  for (idx_t row = 0; row < size; ++row)
    if (!isNullAt(validity, row))
      values[row] = convert(data[row]);
  return values;
}

template <typename T>
static Values readIntegers(duckdb_vector vector, idx_t size) {
  return readEach<T>(vector, size, [](T x) {
    return Value{Kind::Integer, static_cast<double>(x), std::to_string(x)};
  });
}

static duckdb_hugeint widen(duckdb_hugeint x) { return x; }
static duckdb_hugeint widen(int64_t x) {
  return {static_cast<uint64_t>(x), x < 0 ? -1 : 0};
}

template <typename T>
static Values readDecimals(duckdb_vector vector, idx_t size,
                           duckdb_logical_type type) {
  return readEach<T>(vector, size, [&](T x) {
    duckdb_decimal decimal{duckdb_decimal_width(type),
                           duckdb_decimal_scale(type), widen(x)};
    Value value = printed(Kind::Decimal, duckdb_decimal_to_double(decimal),
                          duckdb_create_decimal(decimal));
    // DuckDB leaves out the 0 before the point when the type has no room for
    // it.
    size_t start = value.text[0] == '-';
    if (value.text[start] == '.')
      value.text.insert(start, "0");
    return value;
  });
}

template <typename T>
static Values readTimestamps(duckdb_vector vector, idx_t size, double perSecond,
                             duckdb_value (*make)(T)) {
  return readEach<int64_t>(vector, size, [&](int64_t x) {
    return printed(Kind::Timestamp, static_cast<double>(x) / perSecond,
                   make({x}));
  });
}

static Value nest(Kind kind, Values items) {
  std::string text = llvm::join(
      llvm::map_range(
          items, [](const Value &item) { return llvm::StringRef(item.text); }),
      ", ");
  return {kind, 0, kind == Kind::List ? "[" + text + "]" : "(" + text + ")",
          std::move(items)};
}

static tl::expected<Values, std::string> readLists(duckdb_vector vector,
                                                   idx_t size) {
  return readVector(duckdb_list_vector_get_child(vector),
                    duckdb_list_vector_get_size(vector))
      .map([&](const Values &all) {
        return readEach<duckdb_list_entry>(
            vector, size, [&](duckdb_list_entry entry) {
              const Value *first = all.data() + entry.offset;
              return nest(Kind::List, Values(first, first + entry.length));
            });
      });
}

static tl::expected<Values, std::string>
readStructs(duckdb_vector vector, idx_t size, idx_t fieldCount) {
  Values values(size);
  for (idx_t index = 0; index < fieldCount; ++index) {
    auto field =
        readVector(duckdb_struct_vector_get_child(vector, index), size);
    if (!field)
      return field;
    for (idx_t row = 0; row < size; ++row)
      values[row].items.push_back(std::move((*field)[row]));
  }
  const uint64_t *validity = duckdb_vector_get_validity(vector);
  for (idx_t row = 0; row < size; ++row)
    values[row] = isNullAt(validity, row)
                      ? Value()
                      : nest(Kind::Struct, std::move(values[row].items));
  return values;
}

tl::expected<Values, std::string> asap::tables::readVector(duckdb_vector vector,
                                                           idx_t size) {
  OwnedType type(duckdb_vector_get_column_type(vector));
  switch (duckdb_get_type_id(type)) {
  case DUCKDB_TYPE_SQLNULL:
    return Values(size);
  case DUCKDB_TYPE_BOOLEAN:
    return readEach<bool>(vector, size, [](bool x) {
      return Value{Kind::Bool, x ? 1.0 : 0.0, x ? "true" : "false"};
    });
  case DUCKDB_TYPE_TINYINT:
    return readIntegers<int8_t>(vector, size);
  case DUCKDB_TYPE_SMALLINT:
    return readIntegers<int16_t>(vector, size);
  case DUCKDB_TYPE_INTEGER:
    return readIntegers<int32_t>(vector, size);
  case DUCKDB_TYPE_BIGINT:
    return readIntegers<int64_t>(vector, size);
  case DUCKDB_TYPE_UTINYINT:
    return readIntegers<uint8_t>(vector, size);
  case DUCKDB_TYPE_USMALLINT:
    return readIntegers<uint16_t>(vector, size);
  case DUCKDB_TYPE_UINTEGER:
    return readIntegers<uint32_t>(vector, size);
  case DUCKDB_TYPE_UBIGINT:
    return readIntegers<uint64_t>(vector, size);
  case DUCKDB_TYPE_HUGEINT:
    return readEach<duckdb_hugeint>(vector, size, [](duckdb_hugeint x) {
      return printed(Kind::Integer, duckdb_hugeint_to_double(x),
                     duckdb_create_hugeint(x));
    });
  case DUCKDB_TYPE_FLOAT:
    return readEach<float>(vector, size, [](float x) {
      return printed(Kind::Float, x, duckdb_create_float(x));
    });
  case DUCKDB_TYPE_DOUBLE:
    return readEach<double>(vector, size, [](double x) {
      return printed(Kind::Float, x, duckdb_create_double(x));
    });
  case DUCKDB_TYPE_DECIMAL:
    switch (duckdb_decimal_internal_type(type)) {
    case DUCKDB_TYPE_SMALLINT:
      return readDecimals<int16_t>(vector, size, type);
    case DUCKDB_TYPE_INTEGER:
      return readDecimals<int32_t>(vector, size, type);
    case DUCKDB_TYPE_BIGINT:
      return readDecimals<int64_t>(vector, size, type);
    default:
      return readDecimals<duckdb_hugeint>(vector, size, type);
    }
  case DUCKDB_TYPE_VARCHAR:
  case DUCKDB_TYPE_BLOB:
    return readEach<duckdb_string_t>(vector, size, [](duckdb_string_t &x) {
      return Value{Kind::Text, 0, std::string(viewOf(x))};
    });
  case DUCKDB_TYPE_UUID:
    return readEach<duckdb_hugeint>(vector, size, [](duckdb_hugeint x) {
      // The top bit is stored flipped, so that signed order is the text's.
      uint64_t upper = static_cast<uint64_t>(x.upper) ^ (uint64_t(1) << 63);
      return printed(Kind::Text, 0, duckdb_create_uuid({x.lower, upper}));
    });
  case DUCKDB_TYPE_DATE:
    return readEach<duckdb_date>(vector, size, [](duckdb_date x) {
      return printed(Kind::Date, x.days * 86400.0, duckdb_create_date(x));
    });
  case DUCKDB_TYPE_TIMESTAMP:
  case DUCKDB_TYPE_TIMESTAMP_TZ:
    return readTimestamps(vector, size, 1e6, duckdb_create_timestamp);
  case DUCKDB_TYPE_TIMESTAMP_S:
    return readTimestamps(vector, size, 1, duckdb_create_timestamp_s);
  case DUCKDB_TYPE_TIMESTAMP_MS:
    return readTimestamps(vector, size, 1e3, duckdb_create_timestamp_ms);
  case DUCKDB_TYPE_TIMESTAMP_NS:
    return readTimestamps(vector, size, 1e9, duckdb_create_timestamp_ns);
  case DUCKDB_TYPE_INTERVAL:
    return readEach<duckdb_interval>(vector, size, [](duckdb_interval x) {
      return printed(Kind::Interval, 0, duckdb_create_interval(x));
    });
  case DUCKDB_TYPE_LIST:
  case DUCKDB_TYPE_MAP:
    return readLists(vector, size);
  case DUCKDB_TYPE_STRUCT:
    return readStructs(vector, size, duckdb_struct_type_child_count(type));
  default:
    return tl::unexpected<std::string>("its type is not supported");
  }
}
