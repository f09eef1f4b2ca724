# /// script
# dependencies = ["numpy", "pandas", "scipy", "statsmodels"]
# ///
"""Makes up a study, and computes its statistics with SciPy and statsmodels.

Run it in this folder to rewrite oracle.csv and oracle.json. The keys of the
latter are paths into `toolgap report oracle.csv --json`.
"""

import importlib
import itertools
import json
from pathlib import Path
from typing import Any

# Imported by name, so that type checks need none of these installed.
np, pd, stats, special, sm = map(
    importlib.import_module,
    ["numpy", "pandas", "scipy.stats", "scipy.special", "statsmodels.api"],
)

MODELS = ["a", "b", "c", "d"]
PH, CH, PE, CE = "plain", "code", "plain evidence", "code evidence"
expected: dict[str, float] = {}


def make_study() -> Any:
    random = np.random.default_rng(7)
    rows = []
    for family in range(9):
        ease, gain = random.normal(-0.5), random.normal(0.8, 0.6)
        for task, (rank, model), arm in itertools.product(
            range(1 + family % 4), enumerate(MODELS), [PH, CH, PE, CE]
        ):
            code, given = arm in (CH, CE), arm in (PE, CE)
            if given and model != "a" or code and model > "b":
                continue
            for trial in range(3):
                calls = int(random.poisson(4 + family + rank))
                odds = ease + gain * code + given + rank / 4 + (calls - 8) / 6
                rows.append(
                    {
                        "task": f"{family}-{task}",
                        "family": family,
                        "capabilities": "xy"[family % 3 == 0],
                        "model": model,
                        "mode": "code" if code else "plain",
                        "info": "evidence" if given else "hidden",
                        "trial": trial,
                        "passed": int(random.random() < special.expit(odds)),
                        "tool_calls": calls,
                        "seconds": round(random.gamma(2, 3), 1),
                    }
                )
    return pd.DataFrame(rows)


def record(path: str, **values: float) -> None:
    for name, value in values.items():
        expected[f"{path}.{name}"] = float(f"{value:.12g}")


def clustered(values: Any) -> dict[str, float]:
    families = values.index.get_level_values("family")
    fit = sm.OLS(values.to_numpy(), np.ones(len(values))).fit(
        cov_type="cluster", cov_kwds={"groups": np.array(families)}, use_t=True
    )
    low, high = fit.conf_int()[0]
    value, se, p = fit.params[0], fit.bse[0], fit.pvalues[0]
    return {"value": value, "se": se, "low": low, "high": high, "p": p}


def mean(values: Any) -> dict[str, float]:
    return {name: v for name, v in clustered(values).items() if name != "se"}


def wilson(rates: Any) -> dict[str, float]:
    fit = clustered(rates)
    p, freedom = fit["value"], rates.index.get_level_values("family").nunique() - 1
    n = min(p * (1 - p) / fit["se"] ** 2, 3 * len(rates))
    alpha = 2 * stats.norm.sf(stats.t.ppf(0.975, freedom))
    low, high = sm.stats.proportion_confint(p * n, n, alpha, method="wilson")
    return {"low": low, "high": high}


def correlation(x: Any, y: Any, clusters: Any) -> dict[str, float]:
    left_out = [
        np.arctanh(stats.pearsonr(x[clusters != c], y[clusters != c])[0])
        for c in np.unique(clusters)
    ]
    g, r = len(left_out), stats.pearsonr(x, y)[0]
    half = stats.t.ppf(0.975, g - 1) * np.sqrt((g - 1) * np.var(left_out))
    low, high = np.tanh(np.arctanh(r) + np.array([-half, half]))
    return {"value": r, "low": low, "high": high}


def these_tasks(a: Any, b: Any) -> float:
    chances = np.ones(1)
    for passed in (3 * (a + b)).round():
        chances = np.convolve(chances, stats.hypergeom.pmf(range(4), 6, passed, 3))
    seen = round(3 * b.sum())
    return float(min(1, 2 * chances[: seen + 1].sum(), 2 * chances[seen:].sum()))


def record_arm(name: str, episodes: Any, rates: Any) -> None:
    path, passes = f'arms.#(name=="{name}")', (3 * rates).round()
    record(path, avg=rates.mean(), **wilson(rates))
    by_trial = episodes.groupby("trial").passed.mean()
    record(path, worst_trial=by_trial.min(), best_trial=by_trial.max())
    p50, p95 = np.percentile(episodes.seconds, [50, 95])
    record(path, seconds_p50=p50, seconds_p95=p95)
    for k in (2, 3):
        every = special.comb(passes, k) / special.comb(3, k)
        some = 1 - special.comb(3 - passes, k) / special.comb(3, k)
        record(path, **{f"pass_hat.{k}": every.mean(), f"pass_at.{k}": some.mean()})

    path = f'correlations.#(arm=="{name}")#|#(level=="%s").%s'
    pair = episodes[["tool_calls", "passed"]]
    for kind, xy in ("pearson", pair), ("spearman", pair.rank()):
        centred = xy - xy.groupby(episodes.task).transform("mean")
        for level, data in ("episodes", xy), ("within_task", centred):
            values = correlation(data.tool_calls, data.passed, episodes.family)
            record(path % (level, kind), **values)
    rho = stats.spearmanr(episodes.tool_calls, episodes.passed)[0]
    record(path % ("episodes", "spearman"), value=rho)


def record_contrasts(rate: Any) -> None:
    pairs = [(f"a {PH}", f"a {CH}"), (f"b {PH}", f"b {CH}")]
    pairs += [(f"a {CH}", f"a {CE}"), (f"a {CH}", f"b {CH}")]
    pairs += [(f"{x} {PH}", f"{y} {PH}") for x, y in itertools.combinations(MODELS, 2)]
    fits = [clustered(rate[b] - rate[a]) for a, b in pairs]
    holm = sm.stats.multipletests([fit["p"] for fit in fits], method="holm")[1]
    for (a, b), fit, adjusted in zip(pairs, fits, holm, strict=True):
        path = f'contrasts.#(a=="{a}")#|#(b=="{b}")'
        record(path, diff=fit.pop("value"), p_adjusted=adjusted, **fit)
        record(path, p_these_tasks=these_tasks(rate[a], rate[b]))


def record_gaps(rate: Any) -> None:
    ph, ch, pe, ce = (rate[f"a {arm}"] for arm in (PH, CH, PE, CE))
    record("gaps.0.tool", **mean(ch - ph))
    record("gaps.0.information", **mean(ce - ch))
    record("gaps.0.interaction", **mean(ce - ch - pe + ph))
    record("gaps.0.residual", value=1 - ce.mean(), **wilson(1 - ce))
    record("gaps.1.undivided", **wilson(1 - rate[f"b {CH}"]))
    b_gap = rate[f"b {CH}"] - rate[f"b {PH}"]
    record('moderators.#(kind=="model")', **mean(b_gap - (ch - ph)))

    x, y = ((ch - ph).xs(name, level="capabilities") for name in "xy")
    record("gaps.0.by_capability.0.tool", **mean(x))
    sides: list[float] = []
    for side, families in (clustered(y), 3), (clustered(x), 6):
        sides += [side["value"], side["se"] * np.sqrt(families), families]
    welch = stats.ttest_ind_from_stats(*sides, equal_var=False)
    record('moderators.#(a=="x")', value=y.mean() - x.mean(), p=welch.pvalue)


def main() -> None:
    study = make_study()
    study.to_csv("oracle.csv", index=False)
    suffix = study["info"].map({"hidden": "", "evidence": " evidence"})
    study["arm"] = study.model + " " + study["mode"] + suffix
    rate = study.pivot_table("passed", ["capabilities", "family", "task"], "arm")
    for name in f"a {PH}", f"a {CE}":
        record_arm(name, study[study.arm == name], rate[name])
    record_contrasts(rate)
    record_gaps(rate)
    plain = study[(study["mode"] == "plain") & (study["info"] == "hidden")]
    means = plain.groupby("model")[["tool_calls", "passed"]].mean()
    path = 'correlations.#(level=="models")'
    across = correlation(means.tool_calls, means.passed, means.index)
    record(path + ".pearson", **across)
    record(path + ".spearman", value=stats.spearmanr(means)[0])
    Path("oracle.json").write_text(json.dumps(expected, indent=2) + "\n")


if __name__ == "__main__":
    main()
