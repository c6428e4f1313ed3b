from verification.values.base import Edit, Relation, Value
from verification.values.code import Code
from verification.values.moment import Moment
from verification.values.quantity import Bound, Quantity
from verification.values.reader import read_values
from verification.values.units import Unit

__all__ = ["Bound", "Code", "Edit", "Moment", "Quantity", "Relation", "Unit", "Value", "read_values"]
