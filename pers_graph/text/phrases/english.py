"""The closed classes of English words that the phrase finder leans on. None of them belongs to a trade."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DEFINITE = _words("the their its")
DETERMINERS = DEFINITE | _words("a an my our your his her some any every each another")
COPULAS = _words("is was are were isn't wasn't aren't weren't")
LINKING_VERBS = _words("tasted looked seemed felt smelled")
VERDICTS = _words(
    "love loved loves like liked enjoy enjoyed recommend adore appreciated try hate hated dislike disliked"
)
PRONOUNS = _words("it they which")
CONJUNCTIONS = _words("and & n")
BEFORE_VERBS = _words(
    """can can't could couldn't didn't doesn't don't he i i'd i'll i've it might must never she should they to we
    we'll we've who will won't would wouldn't you you'll"""
)
DEGREES = _words("very so too really pretty super quite extremely fairly slightly")
# What follows one of these is where something is, what it is set against, or what is absent. It is not being judged.
SETTING = _words(
    "in at on near inside outside from to into across off by behind through than unlike after before no without"
)
MANNERS = _words("kind friendly rude helpful attentive polite knowledgeable")
AFTER_PEOPLE = _words("who said says told asked greeted knew explained apologized named")

# These are never part of a phrase.
FUNCTION_WORDS = (
    DETERMINERS
    | COPULAS
    | CONJUNCTIONS
    | BEFORE_VERBS
    | DEGREES
    | SETTING
    | _words(
        """about above across after again against all almost along alot already also although always am among anybody
        anyone anything anyway anywhere around as at away be because been before behind being below beside besides
        between beyond both btw but by cannot cant com despite did didnt do does doing done dont down during eight
        either else enough especially etc even ever everybody everyone everything everywhere except few first five for
        four from fyi get gets getting go goes going gone gonna got gotta had has have having here hers herself him
        himself how however http https if im in including inside instead into itself ive just last lb lbs least less
        like lol many may maybe me mine minus more most much myself nd near nearby neither next nine nobody none nor
        not nothing now of off often oh ok okay omg on once one ones only onto or other others ours ourselves out over
        overall own oz per perhaps plus pm rather rd same second seven several since six somebody someone something
        sometimes somewhere st still such ten th than thanks that thats them themselves then there these third this
        those though three through throughout thru till today together tonight toward towards twelve twenty two under
        unless unlike until up upon us versus via vs w wanna wasnt well what whatever when whenever where whether
        which while whole whom whose why with within without wow wtf www yes yesterday yet yours yourself yum"""
    )
)

# Nouns that could be said of any place, and so tell nothing alone: "selection" says little, "beer selection" enough.
VAGUE_NOUNS = _words(
    """access addition advice ambiance ambience amenity amount area aspect atmosphere attention base bill bit bite
    bonus bottom brand case cent center centre chance change choice city class color combination comment complaint con
    concept concern corner cost couple course date day deal detail difference disappointment dollar door downside edge
    effort end english environment evening example expectation extra facility fact family favorite favourite feature
    feel feeling flavor flavour form front fun gem goodness group half hand hell help highlight holiday hour hype idea
    impression information issue item job level life line-up list location look love matter middle mind minute mistake
    mix moment money month morning mouth name need night note number offering opinion option order outside part party
    person pick picture piece point price pro problem process quality question range rating reason recommendation rest
    result review section selection sense service set setting side sign situation size sort spanish standard star
    start station stop street style suggestion surprise system taste term texture time tip top total touch town treat
    trip try type use vacation value variety version vibe visit way week weekend word work world year"""
)
VAGUE_NOUNS |= _words(
    "bomb chain cut goody hole instruction kick medium mile occasion presentation pricing product self story table"
)
# Other ways to say "food".
VAGUE_NOUNS |= _words("cuisine dinner dish entree fare ingredient lunch menu plate")
# Nouns that stand for the whole visit or place, and leave any phrase that they end as empty as they are.
EMPTY_NOUNS = _words(
    """accommodation apartment building business company crew establishment experience flat folk food guy home house
    joint kind lot meal office people place premises property shop space spot staff stay store stuff team thing
    studio tech unit"""
)
# Nobody goes anywhere for these, however kindly a review speaks of them.
NUISANCES = _words("charge delay dust fee line noise pain queue stain traffic wait")
