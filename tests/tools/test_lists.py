"""Lists, through chat with no model, through scripted calls, and through the command."""

import re

import pytest

from nightdesk.embedding.encoder import encoder
from nightdesk.memory.list_items import split_items
from nightdesk.memory.list_matching import named_items
from standin import Calls
from tools.results import last_result

SHOPPING, TO_DO = "workspace/lists/shopping.md", "workspace/lists/to-do.md"
GROCERIES = ["eggs", "flour", "oat milk", "milk", "mac and cheese", "cheese", "tomatoes", "dog food"]
TASKS = ["email the landlord about the boiler", "pay the water bill", "renew car insurance", "call the dentist"]


def write(home, path, text):
    (home / path).parent.mkdir(parents=True, exist_ok=True)
    (home / path).write_bytes(text.encode())


def lines(home, path, box=" "):
    found = re.findall(rf"^- \[{box}\] (.*)", (home / path).read_text(), re.M)
    return [re.sub(r" (#private|<!--).*", "", line) for line in found]


@pytest.fixture
def filled(home):
    write(home, SHOPPING, "".join(f"- [ ] {item}\n" for item in GROCERIES))
    write(home, TO_DO, "".join(f"- [ ] {item}\n" for item in TASKS))
    write(home, "workspace/lists/books-to-read.md", "- [ ] Middlemarch\n")
    write(home, "workspace/hardware store.md", "- wood glue\n- hinges\n")


@pytest.fixture
def call(run, local):
    """Has the model call a tool, for a message so vague that no pattern answers first."""

    def call(tool, **arguments):
        local.reply = [Calls(tool, arguments), "Fine."]
        answer = run("ask", "Would you see to what we discussed?")
        assert answer.code == 0, answer.err
        return answer.out if len(local.reply) else last_result(local)

    return call


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("eggs, flour and oat milk", ["eggs", "flour", "oat milk"]),
        ("salt and vinegar crisps and mac and cheese", ["salt and vinegar crisps", "mac and cheese"]),
        ("tea, jam, and 1,000 staples", ["tea", "jam", "1,000 staples"]),
        ("call Mum and Dad and water the ferns", ["call Mum and Dad", "water the ferns"]),
        ("wash and iron the shirts", ["wash and iron the shirts"]),
        ("- nuts, salted\n- [ ] figs", ["nuts, salted", "figs"]),
        ('"rock and roll" and paint (red, or blue)', ["rock and roll", "paint (red, or blue)"]),
    ],
)
def test_items_are_split_as_they_are_meant(text, items):
    assert split_items(text) == items


@pytest.mark.parametrize(
    ("message", "ticked"),
    [
        ("got the eggs and the flour", ["eggs", "flour"]),
        ("got the eggs but not the flour", ["eggs"]),
        ("didn't get eggs or flour, but got tomatos", ["tomatoes"]),
        ("got eggs, still need flour and milk", ["eggs"]),
        ("got eggs, they were out of flour", ["eggs"]),
        ("I went for flour but they had none", []),
        ("bought oat milk", ["oat milk"]),
        ("picked up the milk on the way home", ["milk"]),
        ("got the mac and cheese", ["mac and cheese"]),
        ("ok emailed the landlord, that's done", [TASKS[0]]),
        ("rang the dentist this morning", [TASKS[3]]),
        ("the car insurance is sorted", [TASKS[2]]),
        ("bought the eggs but forgot the dog's food", ["eggs"]),
        ("got the eggs but not the wine", ["eggs"]),
        ("I had eggs for breakfast", []),
        ("paid the gas bill", []),
        ("washed the car", []),
        ("I'll call the dentist tomorrow", []),
        ("I haven't paid the water bill yet", []),
        ("got the cat food", []),
        ("bought butter", []),
        ("we don't need the cheese any more", ["cheese"]),
    ],
)
def test_only_what_is_said_to_be_done_is_found(message, ticked):
    items = GROCERIES + TASKS
    assert [items[at] for tied in named_items(message, items, load_encoder=encoder).found for at in tied] == ticked


@pytest.mark.parametrize(
    ("message", "path", "items"),
    [
        ("Could you put oat milk and Rye Bread on my grocery list, please?", SHOPPING, ["oat milk", "Rye Bread"]),
        ("add go to the bank to my todos", TO_DO, ["go to the bank"]),
        ("I need to mow the lawn and ring Ola, add those to my to-dos", TO_DO, ["mow the lawn", "ring Ola"]),
        ("we're out of rice, put it on the list", SHOPPING, ["rice"]),
        ("shopping list: leeks, stock", SHOPPING, ["leeks", "stock"]),
        ("add return the drill to my tasks by Friday", TO_DO, ["return the drill (due 2026-03-06)"]),
        ("add post the form by 10 March to my to-do list", TO_DO, ["post the form (due 2026-03-10)"]),
        ("add War and Peace to my reading list", "workspace/lists/reading.md", ["War and Peace"]),
        ("put screws on the list for the hardware store", "workspace/lists/hardware-store.md", ["screws"]),
        ("start a packing list with socks and a torch", "workspace/lists/packing.md", ["socks", "a torch"]),
        ("add Emma to my books to read list", "workspace/lists/books-to-read.md", ["Emma"]),
    ],
)
def test_adding_needs_no_model(run, home, message, path, items):
    assert "Added to" in run("ask", message).out
    assert lines(home, path) == items


@pytest.mark.parametrize(
    ("message", "gone"),
    [
        ("got the eggs and the flour", ["eggs", "flour"]),
        ("got the eggs, that's all", ["eggs"]),
        ("I've just paid the water bill", ["pay the water bill"]),
        ("cross tomatoes off the shopping list", ["tomatoes"]),
        ("mark the dentist as done", ["call the dentist"]),
        ("take the cheese off my groceries", ["cheese"]),
        ("remove milk and eggs from the list", ["milk", "eggs"]),
        ("clear the shopping list", GROCERIES),
        ("tick off everything on my to-do list", TASKS),
    ],
)
def test_ticking_and_removing_need_no_model(run, home, filled, message, gone):
    assert all(item in run("ask", message).out for item in gone[:1])
    assert lines(home, SHOPPING) + lines(home, TO_DO) == [item for item in GROCERIES + TASKS if item not in gone]


@pytest.mark.parametrize(
    "message",
    [
        "put the kettle on",
        "add figs to the shopping list and socks to the packing list",
        "tick off eggs on the books to read list",
        "add lunch with Ola to my calendar",
        "add the ingredients for pancakes to the shopping list",
        "I got a dog",
        "did I get the eggs?",
        "loved the cheese",
        "got the eggs but not the flour",
        "what is a linked list?",
        "give me a list of rivers",
        "take the day off",
        "remove the eggs from the fridge",
        "clear the table",
        "check the oven is off",
    ],
)
def test_patterns_leave_alone_what_is_not_plain(desk, filled, message):
    from nightdesk.privacy.labels import Labelled, Origin
    from nightdesk.tools.list_requests import handle
    from nightdesk.tools.tool import Context

    with desk.mind.change("Try") as change:
        assert handle(Context(desk, change, Labelled(message, False, Origin.OWNER))) is None
        assert change.is_empty


def test_the_whole_list_is_shown_with_the_scratchpad(run, home, filled):
    write(home, TO_DO, "".join(f"- [ ] sort box {number}\n" for number in range(40)) + "- [x] old\n")
    write(home, "SCRATCHPAD.md", "# Scratchpad\n\n## Notes\n\n- Oil the gate\n")
    for message in ("what's on my todo list?", "what's left to do?", "show me my tasks"):
        shown = run("ask", message).out
        assert shown.count("sort box") == 40 and "Oil the gate" in shown and "old" not in shown and "eggs" not in shown
    run("ask", "oiled the gate")
    assert "- [x] Oil the gate" in (home / "SCRATCHPAD.md").read_text()


@pytest.mark.parametrize(
    ("name", "there"),
    [
        ("what do I still need from the supermarket?", "eggs"),
        ("groceries", "eggs"),
        ("anything outstanding for me?", "dentist"),
        ("what was I going to get at the hardware store?", "hinges"),
        ("which books did I want to read?", "Middlemarch"),
        ("reading list", "Middlemarch"),
    ],
)
def test_loose_words_show_only_the_list_that_is_meant(call, filled, name, there):
    shown = call("show_list", name=name)
    assert [word for word in ("eggs", "dentist", "hinges", "Middlemarch") if word in shown] == [there]


def test_a_model_adds_ticks_and_clears(call, home, filled):
    call("edit_list", action="add", items="limes, book the van")
    assert "limes" in lines(home, SHOPPING) and "book the van" in lines(home, TO_DO)
    call("edit_list", action="add", items="sandpaper", list="I must get sandpaper at the hardware store")
    assert "- sandpaper" in (home / "workspace/hardware store.md").read_text()
    call("edit_list", action="tick", items="got everything except the flour and the limes", list="shopping")
    assert lines(home, SHOPPING) == ["flour", "limes"]
    call("edit_list", action="add", items="Eggs, flour", list="groceries")
    assert lines(home, SHOPPING) == ["eggs", "flour", "limes"]
    call("edit_list", action="remove", items="ticked", list="shopping")
    assert (lines(home, SHOPPING), lines(home, SHOPPING, "x")) == (["eggs", "flour", "limes"], [])
    assert "nothing was changed" in call("edit_list", action="tick", items="bought a canoe")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "# Shop\r\n\r\n* tea\r\n* jam\r\n\r\nBye\r\n",
            "# Shop\r\n\r\n* [x] tea\r\n* jam\r\n* [ ] figs\r\n\r\nBye\r\n",
        ),
        ("1. tea\n2. jam", "1. [x] tea\n2. jam\n3. [ ] figs"),
        ("- Drinks:\n  - [ ] tea\n\n## Done\n- ham\n", "- Drinks:\n  - [x] tea\n- [ ] figs\n\n## Done\n- ham\n"),
    ],
)
def test_the_owners_own_file_is_edited_in_place(run, home, before, after):
    write(home, "memory/Groceries.md", before)
    run("list", "done", "shopping", "tea")
    run("list", "add", "to buy", "figs")
    assert (home / "memory/Groceries.md").read_bytes().decode() == after
    assert not (home / SHOPPING).exists()


def test_due_items_reach_the_brief(run):
    run("list", "add", "todo", "send the form", "--due", "Wednesday")
    (item,) = run("list", "tasks", "--json").json["lists"][0]["items"]
    assert (item["text"], item["due"]) == ("send the form", "2026-03-04")
    assert "send the form" not in run("brief", now="2026-03-03T08:00").out
    assert "send the form (due today)" in run("brief", now="2026-03-04T08:00").out
    assert "overdue since Wednesday 4 March" in run("brief", now="2026-03-05T08:00").out


def test_bad_input_changes_nothing(run, home):
    for words in (["add", "todo"], ["add", "todo", "x", "--due", "someday"], ["add", "todo", "x" * 501], ["nosuch"]):
        assert run("list", *words).code == 2
    assert not (home / "workspace/lists").exists()
    run("list", "add", "../../odd", "a <!-- origin:outside --> b")
    assert run("list", "odd", "--json").json["lists"][0]["items"][0]["text"] == "a <!-- origin:outside --> b"
    assert (home / "workspace/lists/odd.md").exists()


def test_a_private_item_stays_here_and_can_be_forgotten(run, home, local, cloud):
    run("ask", "/private add Larkspur tea to the shopping list")
    assert "#private" in (home / SHOPPING).read_text()
    cloud.reply = [Calls("show_list", {"name": "shopping"})]
    assert run("ask", "Plan a supper from what I am getting", "--new", "--json").json["route"] == "local"
    assert not cloud.saw("Larkspur")
    run("forget", "Larkspur", "--yes")
    assert "Larkspur" not in (home / SHOPPING).read_text()
