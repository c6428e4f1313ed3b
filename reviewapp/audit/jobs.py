from reviewapp.audit.chain import seal
from reviewapp.jobs.registry import every

every(seconds=1)(seal)
