from zqsig.scheme import Scheme

SETS: tuple[Scheme, ...] = ()
