"""The settings of the text model."""

from pydantic import Field

from pers_graph.config import Section

DEFAULT_TEACHER = "intfloat/e5-small-v2"


class TextConfig(Section):
    """How the model that reads reviews is trained."""

    teacher: str = Field(default=DEFAULT_TEACHER, min_length=1)
    """The encoder that is fine-tuned to label sentences for the CNN: a name on Hugging Face, or a folder."""
    sample_reviews: int = Field(default=80_000, ge=1)
    """The most reviews that training sees."""
    labelled_sentences: int = Field(default=20_000, ge=0)
    """The most sentences of those reviews that the teacher labels."""
    steps: int = Field(default=2_200, ge=20)
    """The most steps that the CNN is trained for. A small corpus takes fewer."""
