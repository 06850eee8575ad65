"""What pairs, corpora and models are called in tables and figures, and the marks beside the models."""

import re
from collections.abc import Iterator

from ctxmt.report.results import Results, Sentences
from ctxmt.settings.data import Data, Portions
from ctxmt.settings.study import Study

NOT_COMPUTED = "not computed"
PAPERS = {"lupo2022": "Lupo et al. (2022)", "appicharla2023": "Appicharla et al. (2023)"}
SETTINGS = {"low": "Low Res", "high": "High Res"}

_TARGET_CONTEXT = (
    "‡",
    "reads target context: its own output in translation, the reference in a contrastive suite",
)
_TITLES = {
    "k0": "K0",
    "zhang2018": "Zhang2018",
    "tu2018": "Tu2018",
    "concat21": "Concat21",
    "concat22": "Concat22",
    "sentence": "Sentence-level",
    "multienc-prev": "MultiEnc-Prev@2",
    "multienc-random": "MultiEnc-Random@2",
    "multienc-mix": "MultiEnc-Mix@2",
    "multienc-mix-adapt": "MultiEnc-Mix-Adapt@2",
}


def pair_title(pair: str) -> str:
    return pair.title().replace("-", "→")


def model_title(model: str) -> str:
    """The name in its paper, without the data setting."""
    if found := re.fullmatch(r"k([13])(-dr|-control)?-(low|high)", model):
        return f"K{found[1]}{found[2] or ''}".replace("-dr", "-d&r")
    return _TITLES.get(model, model)


def corpus_title(study: Study, corpus: str) -> str:
    return study.corpora[corpus].title or corpus


def suite_title(study: Study, suite: str | None) -> str:
    return study.suites[suite].title or suite if suite else "Accuracy"


def portions_title(study: Study, portions: Portions) -> str:
    shares = ((corpus_title(study, one.corpus), one.share[1] - one.share[0]) for one in portions)
    return ", ".join(title if share == 1 else f"{100 * share:.3g}% of {title}" for title, share in shares)


def data_title(study: Study, data: Data) -> str:
    return data.title or portions_title(study, data.train)


def analysis_title(study: Study, sentences: Sentences) -> str:
    if not (chosen := study.analyses.get(sentences)):
        return f"a corpus of {sentences} sentences"
    data = study.pairs[chosen.pair].data[chosen.data]
    return f"{pair_title(chosen.pair)} {data_title(study, data) or chosen.data}"


def _footnotes(results: Results) -> Iterator[tuple[str, str, str, str]]:
    """Pair, model, mark and meaning. A trial of the rate search has the marks of the model that it varies."""
    letters: dict[str, str] = {}
    for pair, models in results.models.items():
        experiment = results.study.pairs[pair]
        varied = {trial: model for (model, _), trial in experiment.rate_trials().items()}
        for model in models:
            plan = experiment.models[varied.get(model, model)]
            if plan.remark:
                repeats, place = divmod(len(letters), 26)
                yield (
                    pair,
                    model,
                    letters.setdefault(plan.remark, chr(ord("a") + place) * (repeats + 1)),
                    plan.remark,
                )
            if plan.architecture.reads_targets:
                yield pair, model, *_TARGET_CONTEXT


def marks(results: Results, model: str, pair: str | None = None) -> str:
    found = (mark for own, name, mark, _ in _footnotes(results) if name == model and pair in (own, None))
    return ",".join(dict.fromkeys(found))


def legend(results: Results) -> dict[str, str]:
    """A line for each mark."""
    return dict(sorted((mark, f"{mark}: {meaning}") for *_, mark, meaning in _footnotes(results)))


def marked(results: Results, model: str, title: str, pair: str | None = None) -> str:
    """For a figure, whose labels have no superscripts."""
    return f"{title} [{found}]" if (found := marks(results, model, pair)) else title
