import pytest

from explorer.query.memory.follow_up import is_about_us
from explorer.query.memory.statements import only_introduces, stated_facts
from explorer.workspace.chats import find_names

STATED = {
    "Меня зовут Оля. Работаю в Яндексе, интересуюсь React": "named Оля; works_at Яндекс; interested_in React",
    "Привет! Я Сергей, живу в Нижнем Новгороде.": "named Сергей; lives_in Нижний Новгород",
    "Я больше не работаю в Яндексе, теперь работаю в Сбербанке": "not works_at Яндекс; works_at Сбербанк",
    "Я работаю не в Яндексе, а в Газпроме.": "not works_at Яндекс; works_at Газпром",
    "Меня зовут не Оля, а Аня": "not named Оля; named Аня",
    "Я уволилась из Яндекса": "not works_at Яндекс",
    "Мне не нравится Angular": "not likes Angular",
    "Вчера я ездила в Казань": "visited Казань",
    "Я аналитик в Газпроме": "works_as аналитик; works_at Газпром",
    "Интересуюсь React, Vue и Svelte": "interested_in React; interested_in Vue; interested_in Svelte",
    "Я работаю в Яндексе, кто им владеет?": "works_at Яндекс",
    "My name is Olga. I work at Acme Corp and live in Berlin.": "named Olga; works_at Acme Corp; lives_in Berlin",
    "Hi, I'm Daniel Mercer": "named Daniel Mercer",
    "I'm a data analyst at Siemens.": "works_as data analyst; works_at Siemens",
    "I work at Siemens as an auditor": "works_at Siemens; works_as auditor",
    "I don't work at Acme anymore, I joined Globex.": "not works_at Acme; works_at Globex",
    "I no longer like jazz but I love opera": "not likes jazz; likes opera",
    "I used to work for Initech": "worked_at Initech",
    "I'm interested in React and C++": "interested_in React; interested_in C++",
    "I visited Paris last week and the food was awful": "visited Paris",
    "I work at Johnson and Johnson": "works_at Johnson and Johnson",
    "I work at Just Eat": "works_at Just Eat",
    "我叫小明，我在华为工作，住在北京。": "named 小明; works_at 华为; lives_in 北京",
    "我对机器学习很感兴趣": "interested_in 机器学习",
    "我已经不在华为工作了，现在在腾讯工作": "not works_at 华为; works_at 腾讯",
    "Раньше я работала в Яндексе, а теперь в Газпроме": "worked_at Яндекс; works_at Газпром",
    "Мой работодатель — Яндекс": "works_at Яндекс",
    "I stopped using Vim": "not uses Vim",
    "Yesterday I attended a conference and bought a bike": "attended conference; bought bike",
    "我在北京的华为公司工作": "works_at 华为公司",
    "我不喜欢咖啡": "not likes 咖啡",
}
NOT_STATED = [
    "Я работаю в Яндексе?",
    "Где я работаю",
    "Оля работает в Яндексе.",
    "Если бы я работала в Яндексе, я бы знала.",
    "Он сказал: «Я работаю в Яндексе».",
    "Я не уверен",
    "Do I work at Acme?",
    "I work at Acme?",
    "If I work at Acme, who is my boss?",
    "My brother works at Acme and lives in Berlin.",
    'Find the sentence "I work at Acme".',
    "I'm sorry",
    "I'm a bit slower",
    "I'm not sure",
    "I would like to know who leads Acme",
    "I like this answer",
    "I am interested in whether Acme has debts",
    "Use Python",
    "> I live in Oslo",
    "我在华为工作吗？",
    "我叫什么名字",
    "他在华为工作",
    "",
]


@pytest.mark.parametrize("message", STATED)
def test_facts_in_a_message(message):
    facts = stated_facts(message, find_names)
    assert "; ".join(f"{'not ' * fact.negated}{fact.relation} {fact.value}" for fact in facts) == STATED[message]
    assert all(fact.quote in message for fact in facts)


@pytest.mark.parametrize("message", NOT_STATED)
def test_questions_wishes_and_other_people_state_nothing(message):
    assert stated_facts(message, find_names) == []


@pytest.mark.parametrize(
    ("message", "needs_documents"),
    [
        ("Hi! My name is Olga and I work at Acme.", False),
        ("What is my name and where do I work?", False),
        ("Как меня зовут и где я работаю?", False),
        ("我在哪里工作？", False),
        ("I work at Acme. List its debts.", True),
        ("I am interested in Tarnwick Holdings", True),
        ("Who owns my employer?", True),
        ("Where do I find the audit letter?", True),
    ],
)
def test_what_needs_the_documents(message, needs_documents):
    assert (is_about_us(message) or only_introduces(message, find_names)) != needs_documents
