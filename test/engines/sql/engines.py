"""DuckDB, ClickHouse and Spark behind one interface. Times are microseconds since 1970."""

import ctypes
import datetime
import json
import os
import re
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "asap"


class EngineError(Exception):
    def __init__(self, statement, reason):
        super().__init__(f"{statement}\n{reason}")
        self.reason = reason


def comparable(value):
    """What any engine gives for a value, as None, a float, a datetime or text."""
    if value is None:
        return None
    text = str(value)
    if re.fullmatch(r"\d{4}-\d\d-\d\d( [\d:.]+)?", text):
        return datetime.datetime.fromisoformat(text)
    try:
        return float({"true": 1, "false": 0}.get(text.lower(), text))
    except ValueError:
        return text


class Engine:
    # Between quotes, in a comment, or any other character.
    TOKEN = r"""'(?:[^'\\]|\\.)*'|`[^`]*`|--[^\n]*|."""
    NOT_NULL = "{} NOT NULL"
    NULLABLE = "{}"
    TABLE_OPTIONS = ""
    SCHEMA = "SCHEMA"
    AS_TEXT = "{}"

    def __init__(self, folder):
        self.folder = Path(folder)

    def close(self):
        pass

    def statements(self, script):
        found, text = [], ""
        for token in re.findall(self.TOKEN, script + ";", re.S):
            if token == ";":
                found.append(text.strip())
                text = ""
            elif not token.startswith("--"):
                text += token
        return [statement for statement in found if statement]

    def run(self, script, now=None):
        """Returns the names and rows of the last statement. `now` stands in for the clock."""
        if now is not None:
            script = script.replace("now()", self.INSTANT.format(now))
        result = None
        for statement in self.statements(script):
            result = self.execute(statement)
        return result[0], [tuple(map(comparable, row)) for row in result[1]]

    def rows(self, script, now=None):
        return self.run(script, now)[1]

    def create(self, table, columns):
        """A column is its name, a key of TYPES, and whether it may be NULL. The time is first."""
        declared = ", ".join(
            self.quote(name) + " " + (self.NULLABLE if nullable else self.NOT_NULL).format(
                self.TYPES[kind]) for name, kind, nullable in columns)
        options = self.TABLE_OPTIONS.format(self.quote(columns[0][0]))
        self.run(f"CREATE TABLE {self.quote(table)} ({declared}) {options}")

    def insert(self, table, columns, rows):
        path = self.folder / "rows.json"
        path.write_text("".join(
            json.dumps({f"c{i}": value for i, value in enumerate(row)}) + "\n" for row in rows))
        kinds = [kind for _, kind, _ in columns]
        stored = [self.TYPES["bigint" if kind == "timestamp" else kind] for kind in kinds]
        values = ", ".join(self.INSTANT.format(f"c{i}") if kind == "timestamp" else f"c{i}"
                           for i, kind in enumerate(kinds))
        self.run(f"INSERT INTO {self.quote(table)} SELECT {values} FROM "
                 + self.read_json(path, stored))


class DuckDB(Engine):
    TOKEN = r"""'[^']*'|"[^"]*"|--[^\n]*|."""
    TYPES = {"timestamp": "TIMESTAMP", "text": "VARCHAR", "bigint": "BIGINT", "double": "DOUBLE",
             "decimal(9, 2)": "DECIMAL(9, 2)", "real": "FLOAT", "date": "DATE"}
    INSTANT = "make_timestamp({})"
    TABLES = "SELECT table_name FROM duckdb_tables() UNION SELECT type_name FROM duckdb_types()"
    PANES = "SELECT table_name FROM duckdb_tables()"
    SET_ZONE = "SET TimeZone = '{}'"
    ZONED = "make_timestamptz({})"
    # The C interface gives no text for a time with a zone.
    AS_TEXT = "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM ({})"

    def __init__(self, folder, asap):
        super().__init__(folder)
        bundled = Path(asap).resolve().parent.parent / "lib/asap/libduckdb.so"
        self.api = ctypes.CDLL(bundled if bundled.exists() else "libduckdb.so")
        for name in ("result_error", "column_name", "value_varchar"):
            getattr(self.api, "duckdb_" + name).restype = ctypes.c_char_p
        database, self.connection = ctypes.c_void_p(), ctypes.c_void_p()
        if (self.api.duckdb_open(None, ctypes.byref(database))
                or self.api.duckdb_connect(database, ctypes.byref(self.connection))):
            raise EngineError("duckdb_open", "cannot start DuckDB")
        self.run("SET autoinstall_known_extensions = false; SET enable_progress_bar = false")

    def execute(self, statement):
        api, result, index = self.api, (ctypes.c_void_p * 6)(), ctypes.c_uint64
        if api.duckdb_query(self.connection, statement.encode(), result):
            raise EngineError(statement, api.duckdb_result_error(result).decode())
        columns = range(api.duckdb_column_count(result))
        names = [api.duckdb_column_name(result, index(j)).decode() for j in columns]
        rows = [[api.duckdb_value_varchar(result, index(j), index(i)) for j in columns]
                for i in range(api.duckdb_row_count(result))]
        api.duckdb_destroy_result(result)
        return names, [[None if cell is None else cell.decode() for cell in row] for row in rows]

    def discard(self, statement):
        result = (ctypes.c_void_p * 6)()
        if self.api.duckdb_query(self.connection, statement.encode(), result):
            raise EngineError(statement, self.api.duckdb_result_error(result).decode())
        self.api.duckdb_destroy_result(result)

    @staticmethod
    def quote(name):
        return '"' + name.replace('"', '""') + '"'

    def read_json(self, path, types):
        columns = ", ".join(f"c{i}: '{kind}'" for i, kind in enumerate(types))
        return f"read_json('{path}', columns = {{{columns}}})"


class ClickHouse(Engine):
    TOKEN = r"""'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`|--[^\n]*|."""
    TYPES = {"timestamp": "DateTime64(6)", "text": "String", "bigint": "Int64", "double": "Float64",
             "decimal(9, 2)": "Decimal(9, 2)", "real": "Float32", "date": "Date"}
    NULLABLE = "Nullable({})"
    SCHEMA = "DATABASE"
    TABLE_OPTIONS = "ENGINE = MergeTree ORDER BY {} SETTINGS allow_nullable_key = 1"
    INSTANT = ZONED = "fromUnixTimestamp64Micro(toInt64({}))"
    TABLES = "SELECT name FROM system.tables UNION ALL SELECT name FROM system.databases"
    PANES = "SELECT database || '.' || name FROM system.tables WHERE engine LIKE '%MergeTree'"
    SET_ZONE = "SET session_timezone = '{}'"
    # `writer` may only insert, and `reader` may read the database `tests`, where a row policy
    # shows one job of the table `guarded`.
    WITH_USERS = """<clickhouse><users_config>{folder}/config.xml</users_config>
        <profiles><default/></profiles> <quotas><default/></quotas> <users>
        <default><no_password/><access_management>1</access_management></default>
        <writer><no_password/><grants><query>GRANT INSERT ON tests.sales</query>
          <query>GRANT SELECT ON tests.feed</query></grants></writer>
        <reader><no_password/><grants><query>GRANT SELECT ON tests.*</query></grants>
          <databases><tests><guarded><filter>job = 'a'</filter></guarded>
          </tests></databases></reader></users></clickhouse>"""

    def __init__(self, folder, asap):
        super().__init__(folder)
        self.api = ctypes.CDLL(os.environ.get("CHDB_LIBRARY", CACHE / "chdb-26.7.3/libchdb.so"))
        self.api.chdb_connect.restype = ctypes.POINTER(ctypes.c_void_p)
        self.api.chdb_query.restype = self.api.chdb_result_buffer.restype = ctypes.c_void_p
        self.api.chdb_result_error.restype = ctypes.c_char_p
        self.handle = None
        self.set_users(self.WITH_USERS)

    def set_users(self, config):
        """chDB reads its users only when it starts. With no configuration it has just one."""
        if self.handle:
            self.close()
        (self.folder / "config.xml").write_text((config or "").format(folder=self.folder))
        arguments = (ctypes.c_char_p * 3)(b"chdb", f"--path={self.folder}/clickhouse".encode(),
                                          f"--config-file={self.folder}/config.xml".encode())
        self.handle = self.api.chdb_connect(3 if config else 2, arguments)
        self.run("CREATE DATABASE IF NOT EXISTS tests; USE tests; "
                 "SET output_format_json_quote_denormals = 1")

    def execute(self, statement):
        api = self.api
        result = ctypes.c_void_p(
            api.chdb_query(ctypes.c_void_p(self.handle[0]), statement.encode(), b"JSONCompact"))
        if error := api.chdb_result_error(result):
            # What it had written would otherwise come with the next result.
            api.chdb_query(ctypes.c_void_p(self.handle[0]), b"SELECT 1", b"JSONCompact")
            # What follows the message quotes the statement.
            raise EngineError(statement, re.split(": while executing|[:.] In scope",
                                                  error.decode(errors="replace"))[0])
        text = ctypes.string_at(api.chdb_result_buffer(result), api.chdb_result_length(result))
        api.chdb_destroy_query_result(result)
        answer = json.loads(text) if text else {"meta": [], "data": []}
        return [column["name"] for column in answer["meta"]], answer["data"]

    def discard(self, statement):
        self.execute(statement + "\nFORMAT Null")

    def close(self):
        self.api.chdb_close_conn(self.handle)

    @staticmethod
    def quote(name):
        return "`" + re.sub(r"([`\\])", r"\\\1", name) + "`"

    def read_json(self, path, types):
        columns = ", ".join(f"c{i} Nullable({kind})" for i, kind in enumerate(types))
        return f"file('{path}', JSONEachRow, '{columns}')"


class Spark(Engine):
    TYPES = DuckDB.TYPES | {"text": "STRING"}
    TABLE_OPTIONS = "USING parquet"
    SET_ZONE = "SET TIME ZONE '{}'"
    INSTANT = ZONED = "timestamp_micros({})"
    TABLES = PANES = "SHOW TABLES"
    # Two executor processes. Tests are too short to repay compiling or replanning.
    FOR_TESTS = {
        "spark.master": "local-cluster[2,1,1024]",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.autoBroadcastJoinThreshold": "-1",
        "spark.locality.wait": "0",
    }

    def __init__(self, folder, asap, settings=None):
        super().__init__(folder)
        import pyspark.sql
        os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_SCALA_VERSION="2.13",
                          SPARK_HOME=os.path.dirname(pyspark.__file__))
        self.session = pyspark.sql.SparkSession.builder.config(map={
            "spark.log.level": "OFF",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.session.timeZone": "UTC",
            "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
            "spark.sql.warehouse.dir": str(self.folder / "warehouse"),
        } | (settings or self.FOR_TESTS)).getOrCreate()

    def execute(self, statement):
        from pyspark.errors import PySparkException
        try:
            frame = self.session.sql(statement)
            return frame.columns, frame.collect() if frame.columns else []
        except PySparkException as error:
            raise EngineError(statement, str(error)[:2000]) from None

    def executors(self):
        # The list includes the driver.
        return len(self.session.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) - 1

    def close(self):
        self.session.stop()

    @staticmethod
    def quote(name):
        return "`" + name.replace("`", "``").replace("${", "$${unset}{") + "`"

    @staticmethod
    def plain(table):
        return re.sub(r"\W", "_", table, flags=re.A)

    def create(self, table, columns):
        """Only a view can have any name."""
        super().create(self.plain(table), columns)
        if table != self.plain(table):
            self.run(f"CREATE TEMP VIEW {self.quote(table)} AS SELECT * FROM {self.plain(table)}")

    def insert(self, table, columns, rows):
        super().insert(self.plain(table), columns, rows)

    def read_json(self, path, types):
        columns = ", ".join(f"c{i} {kind}" for i, kind in enumerate(types))
        self.run(f"CREATE OR REPLACE TEMP VIEW file ({columns}) USING json OPTIONS (path '{path}')")
        return "file"


ENGINES = {"duckdb": DuckDB, "clickhouse": ClickHouse, "spark": Spark}
