"""What each verb says about its subject and its objects."""

from collections import defaultdict
from typing import NamedTuple

from explorer.lang.ends import rules_of
from explorer.lang.found import Phase

_TYPES = {"P": "person", "O": "organization", "L": "location", "C": "concept"}


class Frame(NamedTuple):
    """With `reverse`, the relation runs from the object to the subject, as for «принадлежать».

    `needs` is a word that the clause must have as well, such as «договор» for «заключить».
    """

    relation: str
    subjects: frozenset[str]
    preposition: str
    case: str
    objects: frozenset[str]
    reverse: bool
    needs: str = ""
    phase: Phase = ""


# A relation as `rules_of` reads it, the subject's types, the object's preposition and case, its types, and the verbs.
_TABLE = (
    ("works_at", "P", "в loct", "O", "работать трудиться служить преподавать проработать играть поработать"),
    ("works_at", "P", "на loct", "O", "работать трудиться проработать"),
    ("works_at+", "P", "в accs", "O", "устроиться перейти"),
    ("works_at+", "P", "в accs", "O", "прийти+работа принять+работа"),
    ("works_at", "P", "за accs", "O", "играть выступать"),
    ("works_at-", "P", "из gent", "O", "уволиться уйти уволить"),
    ("works_at-", "P", "с gent", "O", "уволиться уволить"),
    ("works_at-", "P", "accs", "O", "покинуть"),
    ("<works_at-", "O", "accs", "P", "уволить"),
    ("<works_at+", "O", "accs", "P", "нанять принять+работа взять+работа"),
    ("hired", "PO", "accs", "O", "нанять"),
    ("leads", "P", "accs", "OL", "возглавлять тренировать"),
    ("leads+", "P", "accs", "OL", "возглавить"),
    ("leads", "PO", "ablt", "OL", "руководить управлять командовать править заведовать"),
    ("founded", "PO", "accs", "OL", "основать учредить"),
    ("founded", "PO", "accs", "O", "создать организовать сформировать"),
    ("created", "PO", "accs", "C", "создать разработать написать изобрести придумать выпустить разрабатывать снять"),
    ("owns", "PO", "ablt", "OC", "владеть"),
    ("owns", "PO", "accs", "O", "контролировать"),
    ("<owns", "OC", "datv", "PO", "принадлежать"),
    ("acquired", "PO", "accs", "O", "купить приобрести выкупить поглотить покупать приобретать"),
    ("acquired", "PO", "gent", "O", "завершить+покупка завершить+приобретение закрыть+покупка закрыть+приобретение"),
    ("owns-", "PO", "gent", "O", "выйти+учредитель выйти+акционер выйти+капитал"),
    ("owns-", "PO", "accs", "O", "продать"),
    ("owns-", "PO", "в loct", "O", "продать+доля продать+пакет"),
    ("owns+", "PO", "в loct", "O", "увеличить+доля довести+доля сократить+доля снизить+доля уменьшить+доля"),
    ("lent_to", "PO", "datv", "PO", "одолжить ссудить выдать+кредит выдать+заем выдать+займ выдать+ссуда"),
    ("lent_to", "PO", "datv", "PO", "предоставить+кредит предоставить+заем предоставить+займ открыть+кредитный"),
    ("lent_to", "PO", "datv", "PO", "дать+кредит дать+долг выделить+кредит"),
    ("lent_to", "O", "accs", "PO", "кредитовать прокредитовать"),
    ("<lent_to", "PO", "у gent", "PO", "занять одолжить взять+кредит взять+заем взять+долг получить+кредит"),
    ("<lent_to", "PO", "от gent", "PO", "получить+кредит получить+заем получить+займ привлечь+кредит"),
    ("<lent_to", "PO", "в loct", "O", "получить+кредит взять+кредит оформить+кредит"),
    ("sued", "PO", "к datv", "PO", "подать+иск предъявить+иск обратиться+иск обратиться+исковой заявить+иск"),
    ("sued", "PO", "против gent", "PO", "подать+иск"),
    ("sued", "PO", "на accs", "PO", "подать+суд"),
    ("invested_in", "PO", "в accs", "O", "инвестировать вложить вложиться вкладывать"),
    ("supplies", "O", "datv", "O", "поставлять поставить отгружать отгрузить"),
    ("supplies", "O", "для gent", "O", "поставлять поставить"),
    ("supplies", "O", "accs", "O", "снабжать"),
    ("partner_of", "PO", "с ablt", "PO", "сотрудничать"),
    ("<supplies", "O", "у gent", "O", "закупать закупить"),
    ("partner_of-", "PO", "с ablt", "PO", "расторгнуть+договор расторгнуть+контракт прекратить+сотрудничество"),
    ("partner_of+", "PO", "с ablt", "PO", "заключить+договор заключить+контракт заключить+соглашение"),
    ("partner_of+", "PO", "с ablt", "PO", "подписать+договор подписать+контракт подписать+соглашение"),
    ("owns", "PO", "в loct", "O", "владеть+доля владеть+акция иметь+доля владеть+пакет"),
    ("owns", "PO", "в loct", "O", "владеть+% иметь+% контролировать+% держать+% держать+доля держать+пакет"),
    ("acquired", "PO", "в loct", "O", "купить+доля приобрести+доля выкупить+доля купить+пакет приобрести+пакет"),
    ("spouse_of", "P", "за ablt", "P", "замужем"),
    ("spouse_of+", "P", "за accs", "P", "выйти+замуж"),
    ("met", "P", "с ablt", "P", "провести+встреча провести+переговоры"),
    ("met", "P", "с ablt", "P", "встретиться встречаться познакомиться увидеться"),
    ("spouse_of", "P", "на loct", "P", "жениться женатый"),
    ("spouse_of+", "P", "с ablt", "P", "обвенчаться пожениться"),
    ("spouse_of-", "P", "с ablt", "P", "развестись развести"),
    ("member_of", "PL", "в accs", "O", "входить"),
    ("member_of+", "PL", "в accs", "O", "вступить войти избрать"),
    ("member_of-", "PL", "из gent", "O", "выйти исключить"),
    ("member_of", "PL", "в loct", "O", "состоять"),
    ("member_of", "PO", "к datv", "O", "присоединиться примкнуть"),
    ("part_of", "O", "в accs", "O", "входить войти"),
    ("part_of", "L", "в accs", "L", "входить войти"),
    ("part_of", "C", "в accs", "C", "входить"),
    ("<part_of", "COL", "из gent", "COL", "состоять"),
    ("<part_of", "COL", "accs", "COL", "включать"),
    ("studied_at-", "P", "accs", "O", "окончить закончить"),
    ("studied_at", "P", "в loct", "O", "учиться обучаться изучать"),
    ("studied_at", "P", "на loct", "O", "учиться обучаться"),
    ("studied_at+", "P", "в accs", "O", "поступить"),
    ("studied_at+", "P", "на accs", "O", "поступить"),
    ("born_in", "P", "в loct", "L", "родиться"),
    ("born_in", "P", "на loct", "L", "родиться"),
    ("died_in", "P", "в loct", "L", "умереть скончаться погибнуть убить"),
    ("lives_in", "P", "в loct", "L", "жить проживать поселиться вырасти прожить обосноваться"),
    ("lives_in+", "P", "в accs", "L", "переехать эмигрировать перебраться переселиться"),
    ("located_in", "OL", "в loct", "L", "находиться располагаться расположить базироваться зарегистрировать основать"),
    ("located_in", "OL", "на loct", "L", "находиться располагаться расположить"),
    ("uses", "POC", "accs", "C", "использовать применять внедрить"),
    ("uses", "POC", "ablt", "C", "пользоваться"),
    ("uses", "POC", "на loct", "C", "писать написать"),
    ("uses", "PO", "в loct", "C", "хранить"),
    ("<uses", "C", "в loct", "OC", "использоваться применяться"),
)

FRAMES: dict[str, list[Frame]] = defaultdict(list)
for _relation, _subjects, _marker, _objects, _verbs in _TABLE:
    _preposition, _, _case = _marker.rpartition(" ")
    _from, _to = (frozenset(_TYPES[letter] for letter in letters) for letters in (_subjects, _objects))
    for _verb, _, _needs in (_entry.partition("+") for _entry in _verbs.split()):
        (_rule,) = rules_of(_relation)
        FRAMES[_verb].append(Frame(_rule.relation, _from, _preposition, _case, _to, _rule.reverse, _needs, _rule.phase))
