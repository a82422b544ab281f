from .names import normalise as normalise
from .reader import iter_table as iter_table
from .reader import read_table as read_table
from .table import Table as Table
from .writer import write_csv as write_csv
