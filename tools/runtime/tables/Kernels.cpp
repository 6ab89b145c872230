#include "tools/runtime/tables/Kernels.h"

#include "dialects/support/Number.h"
#include "plugins/host/StateArray.h"
#include "tools/runtime/tables/Vectors.h"

#include <algorithm>

namespace asap::tables {
namespace {

using SharedKernel = std::shared_ptr<Kernel>;

std::vector<uint8_t> nullsOf(duckdb_vector vector, idx_t size) {
  std::vector<uint8_t> nulls(size);
  if (const uint64_t *validity = duckdb_vector_get_validity(vector))
    for (idx_t row = 0; row < size; ++row)
      nulls[row] = isNullAt(validity, row);
  return nulls;
}

template <typename T>
std::vector<T> gather(const T *values, std::span<const uint32_t> order) {
  std::vector<T> picked(order.size());
  std::ranges::transform(order, picked.begin(),
                         [&](uint32_t row) { return values[row]; });
  return picked;
}

/// A vector of items, as the ABI's columns.
class Items {
public:
  Items(duckdb_vector vector, idx_t size) {
    OwnedType type(duckdb_vector_get_column_type(vector));
    if (duckdb_get_type_id(type) != DUCKDB_TYPE_STRUCT)
      return;
    for (idx_t i = 0; i < duckdb_struct_type_child_count(type); ++i)
      add(duckdb_struct_vector_get_child(vector, i), size);
  }

  /// The same columns, starting at `row`.
  std::vector<AsapColumn> from(idx_t row) const {
    std::vector<AsapColumn> moved = columns;
    for (AsapColumn &column : moved) {
      size_t width = column.type == AsapTypeBytes ? sizeof(AsapBytes) : 8;
      column.data = static_cast<const char *>(column.data) + row * width;
      column.nulls += row;
    }
    return moved;
  }

  void reorder(std::span<const uint32_t> order) {
    for (AsapColumn &column : columns) {
      auto gatherInto = [&]<typename T>(std::vector<std::vector<T>> &owner,
                                        const void *data) {
        return owner.emplace_back(gather(static_cast<const T *>(data), order))
            .data();
      };
      column.nulls = gatherInto(nulls, column.nulls);
      if (column.type == AsapTypeBytes)
        column.data = gatherInto(texts, column.data);
      else if (column.type == AsapTypeDouble)
        column.data = gatherInto(reals, column.data);
      else
        column.data = gatherInto(integers, column.data);
    }
  }

  std::vector<AsapColumn> columns;
  size_t groupColumns = 0;

private:
  void add(duckdb_vector field, idx_t size) {
    const uint8_t *isNull = nulls.emplace_back(nullsOf(field, size)).data();
    duckdb_type type =
        duckdb_get_type_id(OwnedType(duckdb_vector_get_column_type(field)));
    if (type == DUCKDB_TYPE_BOOLEAN) {
      groupColumns = columns.size();
      return;
    }
    if (type != DUCKDB_TYPE_VARCHAR)
      return columns.push_back(
          {type == DUCKDB_TYPE_DOUBLE ? AsapTypeDouble : AsapTypeInt64,
           duckdb_vector_get_data(field), isNull});
    std::vector<AsapBytes> &bytes = texts.emplace_back(size);
    auto *data = dataOf<duckdb_string_t>(field);
    for (idx_t row = 0; row < size; ++row)
      if (!isNull[row]) {
        std::string_view text = viewOf(data[row]);
        bytes[row] = {text.data(), text.size()};
      }
    columns.push_back({AsapTypeBytes, bytes.data(), isNull});
  }

  std::vector<std::vector<uint8_t>> nulls;
  std::vector<std::vector<AsapBytes>> texts;
  std::vector<std::vector<double>> reals;
  std::vector<std::vector<int64_t>> integers;
};

/// One group's state. The rows of different groups arrive interleaved, so
/// plain values wait until there are enough to be worth a call. Items point
/// into their chunk, so they wait only until its end.
struct Group {
  static constexpr size_t mostWaiting = 256;

  explicit Group(const SharedKernel &kernel) : state(kernel, 1) {}

  Status flush() {
    if (values.empty())
      return {};
    AsapRun run{0, values.size(), nullptr, values.data(), 0};
    Status status = state.update({&run, 1}, nulls.data());
    values.clear();
    nulls.clear();
    return status;
  }

  StateArray state;
  std::vector<double> values;
  std::vector<uint8_t> nulls;
  std::vector<uint32_t> rowsInChunk;
};

/// What DuckDB keeps for a group, and may move: null until it is first used.
Group *&slotOf(duckdb_aggregate_state state) {
  return *reinterpret_cast<Group **>(state);
}

const SharedKernel &kernelOf(duckdb_function_info info) {
  return *static_cast<SharedKernel *>(
      duckdb_aggregate_function_get_extra_info(info));
}

Group &groupOf(duckdb_function_info info, duckdb_aggregate_state state) {
  Group *&group = slotOf(state);
  if (!group)
    group = new Group(kernelOf(info));
  return *group;
}

/// Gives each group its rows of a chunk in one call.
Status addItems(duckdb_function_info info, duckdb_aggregate_state *states,
                const double *values, std::span<const uint8_t> nulls,
                Items &items) {
  std::vector<Group *> groups;
  for (uint32_t row = 0; row < nulls.size(); ++row) {
    Group &group = groupOf(info, states[row]);
    if (group.rowsInChunk.empty())
      groups.push_back(&group);
    group.rowsInChunk.push_back(row);
  }
  std::vector<uint32_t> order;
  std::vector<size_t> starts = {0};
  for (Group *group : groups) {
    order.insert(order.end(), group->rowsInChunk.begin(),
                 group->rowsInChunk.end());
    starts.push_back(order.size());
    group->rowsInChunk.clear();
  }

  items.reorder(order);
  std::vector<double> weights = gather(values, order);
  std::vector<uint8_t> missing = gather(nulls.data(), order);
  Status status;
  for (size_t i = 0; status && i < groups.size(); ++i) {
    AsapRun run{0, starts[i + 1] - starts[i], nullptr, &weights[starts[i]],
                starts[i]};
    status = groups[i]->state.update({&run, 1}, missing.data(), items.columns,
                                     items.groupColumns);
  }
  return status;
}

Status build(duckdb_function_info info, duckdb_data_chunk input,
             duckdb_aggregate_state *states) {
  idx_t size = duckdb_data_chunk_get_size(input);
  duckdb_vector weights = duckdb_data_chunk_get_vector(input, 0);
  const double *values = dataOf<double>(weights);
  std::vector<uint8_t> nulls = nullsOf(weights, size);
  Items items(duckdb_data_chunk_get_vector(input, 1), size);
  if (!items.columns.empty())
    return addItems(info, states, values, nulls, items);
  for (idx_t row = 0; row < size; ++row) {
    Group &group = groupOf(info, states[row]);
    group.values.push_back(values[row]);
    group.nulls.push_back(nulls[row]);
    if (group.values.size() == Group::mostWaiting)
      if (Status status = group.flush(); !status)
        return status;
  }
  return {};
}

Status merge(duckdb_function_info info, duckdb_data_chunk input,
             duckdb_aggregate_state *states) {
  auto *blobs = dataOf<duckdb_string_t>(duckdb_data_chunk_get_vector(input, 0));
  StateArray next(kernelOf(info), 1);
  for (idx_t row = 0, size = duckdb_data_chunk_get_size(input); row < size;
       ++row)
    if (Status status = next.deserialize(0, viewOf(blobs[row])).and_then([&] {
          return groupOf(info, states[row]).state.merge(next);
        });
        !status)
      return status;
  return {};
}

/// Joins what two threads have built. DuckDB has no further use for `sources`.
Status combine(duckdb_function_info info, duckdb_aggregate_state *sources,
               duckdb_aggregate_state *targets, idx_t count) {
  for (idx_t i = 0; i < count; ++i) {
    Group *&source = slotOf(sources[i]), *&target = slotOf(targets[i]);
    if (!target)
      std::swap(source, target);
    if (!source)
      continue;
    if (Status status = source->flush().and_then(
            [&] { return target->state.merge(source->state); });
        !status)
      return status;
  }
  return {};
}

Status finish(duckdb_function_info info, duckdb_aggregate_state *states,
              duckdb_vector result, idx_t count, idx_t offset) {
  for (idx_t i = 0; i < count; ++i) {
    Group &group = groupOf(info, states[i]);
    auto bytes =
        group.flush().and_then([&] { return group.state.serialize(0); });
    if (!bytes)
      return tl::unexpected(bytes.error());
    duckdb_vector_assign_string_element_len(result, offset + i, bytes->data(),
                                            bytes->size());
  }
  return {};
}

/// `Step` as a callback of an aggregate.
template <auto Step, typename... Arguments>
void reporting(duckdb_function_info info, Arguments... arguments) {
  if (Status status = Step(info, arguments...); !status)
    duckdb_aggregate_function_set_error(info, status.error().c_str());
}

void setNull(duckdb_vector vector, idx_t row) {
  duckdb_vector_ensure_validity_writable(vector);
  duckdb_validity_set_row_invalid(duckdb_vector_get_validity(vector), row);
}

/// Makes the list at `row` one of `count` new elements, and gives the first.
idx_t appendList(duckdb_vector lists, idx_t row, idx_t count) {
  idx_t first = duckdb_list_vector_get_size(lists);
  duckdb_list_vector_reserve(lists, first + count);
  duckdb_list_vector_set_size(lists, first + count);
  dataOf<duckdb_list_entry>(lists)[row] = {first, count};
  return first;
}

void writeEstimates(const Estimates &estimates, duckdb_vector lists,
                    idx_t row) {
  idx_t first = appendList(lists, row, estimates.values.size());
  duckdb_vector results = duckdb_list_vector_get_child(lists);
  duckdb_vector values = duckdb_struct_vector_get_child(results, 0);
  duckdb_vector items = duckdb_struct_vector_get_child(results, 1);
  for (size_t i = 0; i < estimates.values.size(); ++i) {
    dataOf<double>(values)[first + i] = estimates.values[i];
    if (estimates.nulls[i])
      setNull(values, first + i);
    idx_t place = appendList(items, first + i, estimates.items.size());
    duckdb_vector fields = duckdb_list_vector_get_child(items);
    for (const ItemColumn &column : estimates.items) {
      if (column.nulls[i]) {
        setNull(fields, place++);
        continue;
      }
      std::string text =
          column.type == AsapTypeInt64    ? std::to_string(column.integers[i])
          : column.type == AsapTypeDouble ? formatNumber(column.reals[i])
                                          : column.texts[i];
      duckdb_vector_assign_string_element_len(fields, place++, text.data(),
                                              text.size());
    }
  }
}

void read(duckdb_function_info info, duckdb_data_chunk input,
          duckdb_vector output) {
  idx_t size = duckdb_data_chunk_get_size(input);
  auto *blobs = dataOf<duckdb_string_t>(duckdb_data_chunk_get_vector(input, 0));
  auto *statistics =
      dataOf<duckdb_string_t>(duckdb_data_chunk_get_vector(input, 1));
  duckdb_vector lists = duckdb_data_chunk_get_vector(input, 2);
  const double *arguments = dataOf<double>(duckdb_list_vector_get_child(lists));
  Items items(duckdb_data_chunk_get_vector(input, 3), size);

  StateArray state(
      *static_cast<SharedKernel *>(duckdb_scalar_function_get_extra_info(info)),
      1);
  Estimates estimates;
  for (idx_t row = 0; row < size; ++row) {
    auto [offset, length] = dataOf<duckdb_list_entry>(lists)[row];
    std::vector<AsapColumn> item = items.from(row);
    EstimateRequest request{.statistic = viewOf(statistics[row]),
                            .arguments = {arguments + offset, length},
                            .language = AsapLanguageSQL,
                            .item = item};
    if (Status status = state.deserialize(0, viewOf(blobs[row])).and_then([&] {
          return state.estimate(request, estimates);
        });
        !status)
      return duckdb_scalar_function_set_error(info, status.error().c_str());
    writeEstimates(estimates, output, row);
  }
}

OwnedType typeOf(duckdb_type id) {
  return OwnedType(duckdb_create_logical_type(id));
}
OwnedType listOf(duckdb_logical_type element) {
  return OwnedType(duckdb_create_list_type(element));
}

void releaseKernel(void *kernel) { delete static_cast<SharedKernel *>(kernel); }

bool addAggregate(const Database &database, const std::string &name,
                  const SharedKernel &kernel,
                  std::initializer_list<duckdb_type> parameters,
                  duckdb_aggregate_update_t update) {
  Owned<duckdb_aggregate_function, duckdb_destroy_aggregate_function> function(
      duckdb_create_aggregate_function());
  duckdb_aggregate_function_set_name(function, name.c_str());
  for (duckdb_type parameter : parameters)
    duckdb_aggregate_function_add_parameter(function, typeOf(parameter));
  duckdb_aggregate_function_set_return_type(function, typeOf(DUCKDB_TYPE_BLOB));
  // Otherwise a constant NULL among the arguments makes the result NULL.
  duckdb_aggregate_function_set_special_handling(function);
  duckdb_aggregate_function_set_extra_info(function, new SharedKernel(kernel),
                                           releaseKernel);
  duckdb_aggregate_function_set_functions(
      function, [](duckdb_function_info) -> idx_t { return sizeof(void *); },
      [](duckdb_function_info, duckdb_aggregate_state state) {
        slotOf(state) = nullptr;
      },
      update, reporting<combine>, reporting<finish>);
  duckdb_aggregate_function_set_destructor(
      function, [](duckdb_aggregate_state *states, idx_t count) {
        for (idx_t i = 0; i < count; ++i)
          delete std::exchange(slotOf(states[i]), nullptr);
      });
  return duckdb_register_aggregate_function(database.connection(), function) ==
         DuckDBSuccess;
}

bool addRead(const Database &database, const std::string &name,
             const SharedKernel &kernel) {
  Owned<duckdb_scalar_function, duckdb_destroy_scalar_function> function(
      duckdb_create_scalar_function());
  OwnedType number = typeOf(DUCKDB_TYPE_DOUBLE),
            text = typeOf(DUCKDB_TYPE_VARCHAR), texts = listOf(text);
  duckdb_scalar_function_set_name(function, name.c_str());
  duckdb_scalar_function_add_parameter(function, typeOf(DUCKDB_TYPE_BLOB));
  duckdb_scalar_function_add_parameter(function, text);
  duckdb_scalar_function_add_parameter(function, listOf(number));
  duckdb_scalar_function_add_parameter(function, typeOf(DUCKDB_TYPE_ANY));
  duckdb_logical_type types[] = {number, texts};
  const char *names[] = {"value", "item"};
  duckdb_scalar_function_set_return_type(
      function, listOf(OwnedType(duckdb_create_struct_type(types, names, 2))));
  duckdb_scalar_function_set_special_handling(function);
  duckdb_scalar_function_set_extra_info(function, new SharedKernel(kernel),
                                        releaseKernel);
  duckdb_scalar_function_set_function(function, read);
  return duckdb_register_scalar_function(database.connection(), function) ==
         DuckDBSuccess;
}

} // namespace

Status registerKernel(const Database &database, const std::string &name,
                      const Family &family, const Params &params) {
  return Kernel::create(family, params)
      .and_then([&](const SharedKernel &kernel) -> Status {
        if (addAggregate(database, name + "_build", kernel,
                         {DUCKDB_TYPE_DOUBLE, DUCKDB_TYPE_ANY},
                         reporting<build>) &&
            addAggregate(database, name + "_merge", kernel, {DUCKDB_TYPE_BLOB},
                         reporting<merge>) &&
            addRead(database, name + "_read", kernel))
          return {};
        return tl::unexpected("DuckDB refuses the functions of " +
                              std::string(family.name()));
      });
}

} // namespace asap::tables
