"""DuckDB, kept within a laptop's memory and off the network."""

import glob
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from tagloom.core.errors import TagloomError
from tagloom.core.machine import core_count
from tagloom.core.translation import tr
from tagloom.text.breaks import masked

MEMORY = "450MB"  # Work that needs more goes through the scratch folder.
_MOST_THREADS = 4  # Each needs memory of its own.
_PARAMETER = re.compile(r"\$(\w+)")


class Database:
    """Users' text reaches a query only as a `$name` parameter, or in a table that is `put`."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    def run(self, sql: str, /, **values: object) -> duckdb.DuckDBPyConnection:
        used = {name: _storable(values[name]) for name in _PARAMETER.findall(sql)}
        return self._connection.execute(sql, used or None)

    def rows(self, sql: str, /, **values: object) -> list[Any]:
        return self.run(sql, **values).fetchall()

    def value(self, sql: str, /, **values: object) -> Any:
        return self.rows(sql, **values)[0][0]

    def put(self, name: str, types: dict[str, str], rows: list[tuple[Any, ...]]) -> None:
        """Makes a table. `types` gives each column's type, in Arrow's words."""
        with self.lent(arrow_table(types, rows)):
            self.run(f"CREATE OR REPLACE TABLE {name} AS FROM lent")

    @contextmanager
    def lent(self, table: Any) -> Iterator[None]:
        """In the block, the Arrow table has the name `lent`."""
        self._connection.register("lent", table)
        try:
            yield
        finally:
            self._connection.unregister("lent")

    def view(self, name: str, folder: Path, pattern: str) -> None:
        files = str(Path(glob.escape(str(folder)), pattern))
        self._connection.read_parquet(files, hive_partitioning=False).create_view(name)

    def save(self, sql: str, path: Path, rows_a_group: int = 122_880) -> None:
        self._connection.sql(sql).write_parquet(str(path), row_group_size=rows_a_group)

    def beside(self) -> "Database":
        """Another connection to the same tables, for a query that runs beside this one's."""
        return Database(self._connection.cursor())


def _storable(value: object) -> object:
    return masked(value) if isinstance(value, str) else value


def arrow_table(types: dict[str, str], rows: list[tuple[Any, ...]]) -> Any:
    import pyarrow as pa

    columns = zip(*rows, strict=True) if rows else [()] * len(types)
    return pa.table(list(map(pa.array, columns, types.values())), names=list(types))


def listed(numbers: Any) -> str:
    """Whole numbers as SQL, for `IN (...)`. DuckDB skips most of a Parquet file for such a list."""
    return ", ".join(str(int(each)) for each in numbers) or "NULL"


def one_of(numbers: Any) -> str:
    """As `listed`, but a query, for a table that is in memory."""
    return f"SELECT unnest([{listed(numbers)}])"


@contextmanager
def database_in(scratch: Path) -> Iterator[Database]:
    settings: dict[str, Any] = {
        "memory_limit": MEMORY,
        "threads": min(_MOST_THREADS, core_count()),
        "temp_directory": str(scratch / "spill"),
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "python_enable_replacements": False,
    }
    try:
        with duckdb.connect(config=settings) as connection:
            connection.execute("SET enable_progress_bar = false; SET parquet_metadata_cache = true")
            yield Database(connection)
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        cause = tr(
            "The archive's index could not be written or read ({error}). Free some disk space, "
            "delete any folder beside the file that ends in .tagloom-index, and try again."
        )
        raise TagloomError(cause.format(error=str(error).splitlines()[0])) from None
