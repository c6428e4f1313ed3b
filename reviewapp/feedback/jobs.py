from reviewapp.feedback.backtests.running import forget_backtests, run_backtest
from reviewapp.feedback.quality.past_logs import load_log
from reviewapp.feedback.quality.refits import refit_scorer

__all__ = ["forget_backtests", "load_log", "refit_scorer", "run_backtest"]
