from reviewapp.feedback.backtests.running import forget_backtests, run_backtest
from reviewapp.feedback.quality.past_logs import load_log

__all__ = ["forget_backtests", "load_log", "run_backtest"]
