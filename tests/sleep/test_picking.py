"""What is picked from a message reads as clean sentences, each of one thing."""

from datetime import date

import pytest

from nightdesk.embedding.encoder import encoder
from nightdesk.sleep.head.prediction import Head
from nightdesk.sleep.picking.picker import KEEP_FROM, picks, worth_asking

HEAD = Head(encoder)


def kept(message):
    return [pick.text for pick in picks(message, date(2026, 3, 4), HEAD) if pick.score >= KEEP_FROM]


@pytest.mark.parametrize(
    ("message", "sentences"),
    [
        ("Grandpa phoned, went on about the cricket. He turns 90 in June.", ["Grandpa turns 90 in June."]),
        ("No celery in it, I'm allergic to celery.", ["I'm allergic to celery."]),
        ("The deeds are in the red box. Remember that if I ask.", ["The deeds are in the red box."]),
        ("My sister Ana is a vet. She lives in Porto.", ["My sister Ana is a vet.", "My sister Ana lives in Porto."]),
        ("We got a puppy! Her name is Juno.", ["We got a puppy called Juno."]),
        ("Passed my driving test, what a relief", ["I passed my driving test."]),
        ("I'm allergic to nuts, eggs and soy", ["I'm allergic to nuts, eggs and soy."]),
        ("hey im tobiasz and i work as a welder", ["My name is Tobiasz.", "I work as a welder."]),
        ("I am Oluwaseun from Lagos", ["My name is Oluwaseun.", "I'm from Lagos."]),
        ("Priyanka here. Can you set a timer?", ["My name is Priyanka."]),
        ("you can call me Bex", ["Call me Bex."]),
        ("I'm Norwegian", ["I'm Norwegian."]),
        ("I joined a pool in Hove so I can swim a mile", ["I joined a pool in Hove so I can swim a mile."]),
        ("Dad would love this cafe, lemon tart is his favourite pudding", ["Lemon tart is Dad's favourite pudding."]),
        ("lemon tart is his favourite pudding", []),
        (
            "went past the bakery, mum would've loved it, eclairs are her favourite cake",
            ["Eclairs are Mum's favourite cake."],
        ),
        ("in happier news I got a job at Aviva", ["I got a job at Aviva."]),
        ("call me tomorrow", []),
        ("Could you polish my bio? I am a vet in Derby. I have two sons.", []),
        ("I teach maths in Hull. I have two sons. Can you tidy that up?", []),
        ("Check this recipe for me. I'm vegan.", ["I'm vegan."]),
        ("I share a flat with Tom and our two cats", ["I share a flat with Tom and our two cats."]),
        ("every Monday morning at 9 show me my lists", []),
    ],
)
def test_what_is_kept(message, sentences):
    assert kept(message) == sentences


def test_a_model_is_asked_only_about_the_owners_own_statements():
    assert worth_asking("What time is it? We get our flour from Shipton.", HEAD) == ["We get our flour from Shipton."]
    assert worth_asking("Translate this. I live in Rome.", HEAD) == []


def test_an_introduction_is_filed_as_a_core_fact(garden, facts):
    garden("2026-03-02", "Hello, I'm Ilse Brandt, I'm a pharmacist")
    assert [(fact.text, fact.headings, fact.importance) for fact in facts("Ilse")] == [
        ("My name is Ilse Brandt.", ("About me",), 5)
    ]
    assert facts("pharmacist")[0].headings == ("Work",)
