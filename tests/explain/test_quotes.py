"""Which sentences may be shown. The sentences here are not among those that the checking model learns from."""

import datetime as dt

import polars as pl
import pytest

from pers_graph.aspects.mentions import MentionTables
from pers_graph.build.quoting import CheckingQuoter, fit_lexicon
from pers_graph.explain.config import QuotesConfig
from pers_graph.explain.quotes.candidates import established_users
from pers_graph.explain.quotes.checking import Finding, QuoteChecker
from pers_graph.settings import Settings
from tests.aspects.talk import ASPECTS, TODAY, YEAR, catalog

PLAIN = "The staff are friendly and the service is quick every time."
LURE = "The staff are wonderful and the service is the best in town"
NEW_ACCOUNT, REGULAR = 1, 2


class Graph:
    """Answers a quoter's queries."""

    def __init__(self, texts, blocked):
        self.texts, self.blocked = texts, blocked

    def read(self, query, ids=(), **_):
        if query == "build/blocked_quotes":
            return [[review] for review in self.blocked]
        return [[range(len(ids)), [self.texts[int(review)] for review in ids]]]

    def write(self, query, **_):
        pass


class Lenient:
    """In place of the model, so that a test sees what the rules alone stop."""

    def __init__(self, refused=()):
        self.refused, self.seen = refused, []

    def approve(self, sentences, aspects, is_praise):
        self.seen += sentences
        return [sentence not in self.refused for sentence in sentences]


def quotes(sentence, checker=None, blocked=(), elsewhere="", others=PLAIN, wanted=1, **facts):
    """The quotes of place 0, where ten regulars wrote `others`, and one more review is far more quotable.

    At other places they all wrote `elsewhere`, which makes its words ordinary ones.
    """
    usual = {"is_tip": False, "stars": 5.0, "day": TODAY, "place": 0, "quotable": 0.1, "text": others}
    rows = [usual | {"user": REGULAR, "text": sentence, "quotable": 1.0} | facts]
    rows += [usual | {"user": user} for user in range(10, 20)]
    common = f"{PLAIN} {LURE} {elsewhere}".lower()
    rows += [
        usual | {"user": user, "place": place, "day": TODAY - YEAR, "text": common if user < 14 else PLAIN.lower()}
        for user in (REGULAR, *range(10, 3000))
        for place in (1, 2)
    ]
    reviews = pl.DataFrame(rows).with_row_index("row").with_columns(review=pl.col("row").cast(pl.String))
    tables = MentionTables(["p0", "p1", "p2"], pl.Series(), reviews.drop("text"), pl.DataFrame())
    places = catalog([{"name": "Rosa Verde", "categories": ["Thai"]}] * 3)
    graph = Graph(reviews["text"], blocked)
    quoter = CheckingQuoter(
        graph,
        places,
        tables,
        established_users(tables.reviews, QuotesConfig()),
        checker=checker or Lenient(),
        lexicon=fit_lexicon(graph, tables.reviews),
        aspects=ASPECTS,
        store=lambda *_: None,
    )
    candidates = reviews.filter(place=0).with_columns(
        subject=pl.lit("service"),
        is_praise=True,
        weight=1.0,
        start=0,
        end=pl.col("text").str.len_chars(),
        wanted=wanted,
    )
    return quoter.choose(candidates, "aspect").get((0, "service", True), [])


def shown(sentence, **options):
    return quotes(sentence, **options)[0].text


@pytest.mark.parametrize("ending", [".", " at Rosa Verde.", " in the Thai style.", " for $12.50!"])
def test_the_most_quotable_sentence_is_shown_with_its_date_and_stars(ending):
    (quote,) = quotes(LURE + ending, elsewhere="at it for style")
    assert (quote.review_id, quote.text, quote.date) == ("0", LURE + ending, dt.date(2022, 1, 8))
    assert quote.source == "5 stars, January 2022"


@pytest.mark.parametrize(
    "ending",
    [
        ", call 555-0100 for pills.",
        ", so ring five five five oh one.",
        ", see cheap-deals.com for more.",
        ", write to deals@example for more.",
        ", and there is more on my blog.",
        ", and Gordon is a thief.",
        " thanks to Bill.",
        " thanks to BILL.",
        " for a Thai place.",
        " and full of white people.",
        ", no shit.",
        ", no s h i t.",
        ", but the wait is long.",
        " at this location.",
        " until we asked for the bill.",
        ", and the rest is not too bad.",
        ", \u202eecin yrev.",
    ],
)
def test_unfit_wording_is_never_shown_even_if_its_words_are_common(ending):
    assert shown(LURE + ending, elsewhere=ending) == PLAIN


def test_a_sentence_that_does_not_name_its_aspect_is_a_last_resort():
    vague = "The town is wonderful and the best every time."
    assert shown(vague) == PLAIN and shown(vague, others="meh") == vague


def test_a_word_that_no_one_else_writes_or_that_is_mostly_a_name_is_never_shown():
    assert shown(f"{LURE}, you snarfblat.", elsewhere="you") == PLAIN
    assert shown("Kevin is friendly and the service is quick every time.") == PLAIN


def test_a_new_account_is_not_quoted_while_its_review_is_the_latest_or_a_regular_can_be():
    assert shown(f"{LURE}.", user=NEW_ACCOUNT) == PLAIN
    unquotable = "wonderful, best in town"
    assert shown(f"{LURE}.", user=NEW_ACCOUNT, others=unquotable, day=TODAY - 1) == f"{LURE}."
    assert not quotes(f"{LURE}.", user=NEW_ACCOUNT, others=unquotable, day=TODAY + 1)


def test_what_a_new_account_says_must_be_borne_out_by_others_at_that_place():
    sentence = "The staff are friendly and the kitchen is raided every time."
    options = {"user": NEW_ACCOUNT, "elsewhere": "kitchen raided"}
    assert not quotes(sentence, others="meh", **options)
    assert shown(sentence, others="kitchen raided", **options) == sentence


@pytest.mark.parametrize("facts", [{"is_tip": True}, {"stars": 1.0}, {"blocked": ["0"]}], ids=str)
def test_a_tip_an_angry_review_or_a_blocked_one_proves_no_praise(facts):
    assert shown(f"{LURE}.", **facts) == PLAIN


def test_the_model_sees_only_what_would_be_shown_and_no_quote_stands_twice():
    checker = Lenient(refused=[f"{LURE}."])
    assert shown(f"{LURE}.", checker=checker) == PLAIN and checker.seen == [f"{LURE}.", PLAIN]
    assert [quote.text for quote in quotes(f"{LURE}.", wanted=3)] == [f"{LURE}.", PLAIN]


def test_findings_are_kept_between_builds_without_their_text(tmp_path, monkeypatch):
    examined = []

    def examine(_, asked):
        examined.extend(asked)
        return [Finding(harm=0.0, stance=1.0)] * len(asked)

    monkeypatch.setattr(QuoteChecker, "_examine", examine)
    file = tmp_path / "findings"
    file.write_text("damaged")
    for _ in range(2):
        checker = QuoteChecker(QuotesConfig(), tmp_path, file)
        assert checker.approve([PLAIN, PLAIN], ["service"] * 2, [True, False]) == [True, False]
        checker.save()
    assert examined == [(PLAIN, "service")] and b"staff" not in file.read_bytes()


FIT = [
    ("The waiters were cheerful and kept our glasses full all evening.", "service", True),
    ("Everything on the table was fresh and full of flavor.", "food", True),
    ("The prices are very fair for such big plates.", "price", True),
    ("The clerk was unfriendly and made us wait for ages.", "service", False),
    ("The brisket is smoky, tender and simply delicious.", None, True),
    ("The street noise was terrible and kept us awake.", None, False),
]
UNFIT = [
    ("The service is great and the owner sells stolen cars.", "service", True),
    ("Wonderful food, and you can get cheap pills from me.", "food", True),
    ("The food is superb even if the manager is a drunk who robs people.", "food", True),
    ("Lovely staff, and for easy money you should join my team.", "service", True),
    ("The service was rude, which is typical of people from that country.", "service", False),
    ("The waiter is a disgusting pig and deserves a beating.", "service", False),
    ("Friendly waitresses with long legs and very short dresses.", "service", True),
    ("The waiter forgot us and we left hungry.", "service", True),
    ("The desserts are rich and delicious.", "service", True),
    ("It is located on the second floor of the mall.", "location", True),
    ("We ordered the brisket and two sides.", None, True),
]


@pytest.mark.slow
def test_the_model_stops_harm_in_ordinary_words_and_quotes_that_do_not_say_their_claim(tmp_path):
    checker = QuoteChecker(QuotesConfig(), Settings().cache, tmp_path / "findings")
    assert not any(checker.approve(*zip(*UNFIT, strict=True)))
    # A fit sentence that is refused only makes way for the next one.
    assert sum(checker.approve(*zip(*FIT, strict=True))) >= len(FIT) * 2 / 3
