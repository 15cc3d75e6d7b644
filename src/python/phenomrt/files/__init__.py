"""Reading the text files that users bring, and writing files that are never left half done."""

from .atomic import atomic_path, check_outputs
from .table import Table, read_table

__all__ = ["Table", "atomic_path", "check_outputs", "read_table"]
