"""What a batch of texts says of each thing that it names."""

import numpy as np
import polars as pl

from pers_graph.text.parsed import ParsedTexts
from pers_graph.text.phrases.chunking import find_phrases
from pers_graph.text.phrases.lexicon import PhraseLexicon
from pers_graph.text.phrases.words import Words
from pers_graph.text.quotes import readability

SURE, IN_PASSING = 0.8, 0.2  # a sentence that only names the thing has this merit, if its polarity is that sure
CROWDING = -0.3  # a quote that names one thing proves it best: this is the power of its count of things
# The "great restaurants nearby" are not the place's own.
_ELSEWHERE = (
    r"(?i-u)\b(?:near ?by|close (?:by|to)|walking distance|(?:short|minutes?|easy) (?:walk|drive)|walk to|next door"
    r"|(?:around|round) the corner|(?:down|up|across) the (?:street|road|block)|in the (?:area|neighbou?rhood)"
    r"|(?:blocks?|doors|steps|minutes) (?:away|from|down)|surround\w+)\b"
)


def phrase_opinions(parsed: ParsedTexts, lexicon: PhraseLexicon) -> pl.DataFrame:
    """A row for each text and each phrase in it, in the order of the texts.

    The columns are row, phrase, aspect (its position, or -1), polarity, and is_target, true if the text judges the
    thing itself. `text[start:end]` is the sentence that shows that, and `quotable` rates it from 0 to 1.
    """
    found = find_phrases(Words(parsed.words, parsed.lengths), lexicon)
    found = found.filter(parsed.english[found["sentence"].to_numpy()])
    aspect, polarity = parsed.opinions(found["first"].to_numpy(), found["last"].to_numpy() + 1)
    # "I had the brisket" is only a fact. The opinion is in the "It was tender" that follows.
    taken_up = found["pronoun"].is_not_null().to_numpy()
    pronouns = found["pronoun"].drop_nulls().to_numpy()
    polarity[taken_up] = parsed.opinions(pronouns, pronouns + 1)[1]

    sentence, is_target = found["sentence"].to_numpy(), found["is_target"].to_numpy()
    in_passing = ~taken_up & (np.abs(polarity) > SURE)
    directness = np.where(found["is_judged_here"].to_numpy(), 1, IN_PASSING * in_passing)
    proving = np.unique(sentence[directness > 0])
    form = np.zeros(parsed.sentences.height, np.float32)
    is_about_here = np.ones(parsed.sentences.height, bool)
    text = pl.col("sentence")
    rated = parsed.sentences[proving].select(form=readability(text), is_here=~text.str.contains(_ELSEWHERE))
    form[proving], is_about_here[proving] = rated["form"].to_numpy(), rated["is_here"].to_numpy()
    is_target = is_target & is_about_here[sentence]
    quotable = directness * is_about_here[sentence] * form[sentence] * np.abs(polarity)
    quotable *= np.bincount(sentence)[sentence] ** CROWDING
    mentions = parsed.sentences.select("row", "start", "end")[sentence].with_columns(
        phrase=found["phrase"], aspect=aspect, polarity=polarity, is_target=is_target, quotable=quotable
    )
    # Where a text names a thing several times, its clearest word on it stands.
    clearest_first = np.argsort(-(np.abs(polarity) * (1 + is_target) + quotable), kind="stable")
    return mentions[clearest_first].unique(["row", "phrase"], keep="first").sort("row", "start", "phrase")
