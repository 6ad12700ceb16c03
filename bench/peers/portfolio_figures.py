"""empyrical's figures for the daily values in a CSV that `backtest --table days` printed."""

import json
import sys

import empyrical
import pandas

values = pandas.read_csv(sys.argv[1], index_col="date", parse_dates=True)["value"]
returns = values / values.shift(fill_value=1) - 1
print(
    json.dumps(
        {
            "apv": 1 + empyrical.cum_returns_final(returns),
            "sharpe": empyrical.sharpe_ratio(returns, annualization=1),
            "annualSharpe": empyrical.sharpe_ratio(returns),
            "maxDrawdown": empyrical.max_drawdown(returns),
            "months": list(empyrical.aggregate_returns(returns, "monthly")),
        }
    )
)
