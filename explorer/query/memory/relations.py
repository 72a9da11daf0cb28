"""What can be known about the user. Each language has its wordings for these, but for the three kinds of note."""

from typing import NamedTuple


class Relation(NamedTuple):
    """`phrase` is for the model. A `single` relation has one value at a time."""

    phrase: str
    type: str
    single: bool = False
    lasting: bool = True


RELATIONS = {
    "named": Relation("is named", "person", single=True),
    "works_at": Relation("works at", "organization", single=True),
    "works_as": Relation("works as", "concept", single=True),
    "lives_in": Relation("lives in", "location", single=True),
    "comes_from": Relation("comes from", "location", single=True),
    "studies_at": Relation("studies at", "organization"),
    "interested_in": Relation("is interested in", "concept"),
    "likes": Relation("likes", "concept"),
    "speaks": Relation("speaks", "concept"),
    "uses": Relation("uses", "concept"),
    "worked_at": Relation("used to work at", "organization"),
    "works_on": Relation("is working on", "concept", lasting=False),
    "learns": Relation("is learning", "concept", lasting=False),
    "visited": Relation("visited", "location", lasting=False),
    "met": Relation("met", "person", lasting=False),
    "attended": Relation("attended", "concept", lasting=False),
    "bought": Relation("bought", "concept", lasting=False),
    "will_visit": Relation("plans to go to", "location", lasting=False),
    "wish": Relation("wants", "concept"),
    "background": Relation("says", "concept"),
    "task": Relation("is busy with", "concept", lasting=False),
}
