from .comparison import curves as curves
from .comparison import sensitivity as sensitivity
from .comparison import to_pdf as to_pdf
from .ranks import critical_difference as critical_difference
from .slide import standings as standings
