"""Chat exports, through `import`. The fixtures are invented, in the exports' shapes."""

import json
import tracemalloc
import zipfile

import pytest

from nightdesk.privacy.labels import Origin, origin_of

MAY_FIRST = 1714554840  # 11:14 in Berlin


def chatgpt(key, turns, start=MAY_FIRST, title="Bread"):
    mapping, parent = {"root": {"message": None, "parent": None}}, "root"
    for number, (role, *parts) in enumerate(turns):
        message = {"author": {"role": role}, "create_time": start + 60 * number, "content": {"parts": parts}}
        mapping[f"{key}{number}"] = {"parent": parent, "message": message}
        parent = f"{key}{number}"
    return {"id": key, "title": title, "create_time": start, "current_node": parent, "mapping": mapping}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, str | bytes) else json.dumps(content))
    return path


def imported(desk):
    return [e for path in desk.mind.markdown_files("memory/imported") for e in desk.mind.document(path).entries]


def lines(desk):
    return [(str(e.date), e.time, e.speaker, e.text) for e in imported(desk) if not e.text.startswith("Title: ")]


def test_chatgpt_keeps_the_shown_branch_with_dates_and_speakers(run, desk, tmp_path):
    talk = chatgpt(
        "a",
        [
            ("system", "Be nice"),
            ("user", "How long does rye dough rise?", {"asset_pointer": "x"}),
            ("assistant", "Two hours."),
        ],
    )
    talk["mapping"]["old"] = {
        "parent": "a1",
        "message": {"author": {"role": "assistant"}, "content": {"parts": ["Regenerated"]}},
    }
    talk["mapping"]["a2"]["message"]["create_time"] = None
    hidden = chatgpt("b", [("user", "Hidden"), ("user", "Which flour is best?")], MAY_FIRST + 86400)
    hidden["mapping"]["b0"]["message"]["metadata"] = {"is_visually_hidden_from_conversation": True}
    export = zipped(
        tmp_path / "export.zip",
        {"conversations-000.json": [talk], "conversations-001.json": [hidden, 7], "chat.html": "<p>"},
    )
    commits = int(desk.mind.git.run("rev-list", "--count", "HEAD"))

    report = run("import", export, "--json").json

    assert lines(desk) == [
        ("2024-05-01", "11:15", "you", "How long does rye dough rise?"),
        ("2024-05-01", "11:15", "chatgpt", "Two hours."),
        ("2024-05-02", "11:15", "you", "Which flour is best?"),
    ]
    assert report["added"] == {"message": 3, "conversation": 2}
    assert len({skip["reason"] for skip in report["skipped"]}) == 5
    assert int(desk.mind.git.run("rev-list", "--count", "HEAD")) == commits + 1
    assert not desk.mind.git.run("status", "--porcelain")
    assert "rye dough" in run("search", "rye dough", "--json").json["hits"][0]["text"]


def test_claude_unzipped_with_attachments(run, desk, tmp_path):
    messages = [
        {
            "sender": "human",
            "created_at": "2025-01-04T22:59:00Z",
            "text": "Summarise this",
            "attachments": [{"extracted_content": "Tide tables"}],
        },
        {
            "sender": "assistant",
            "created_at": "2025-01-04T23:01:00Z",
            "text": "hmm Tides.",
            "content": [{"type": "thinking", "thinking": "hmm"}, {"type": "text", "text": "Tides."}],
        },
    ]
    (tmp_path / "data.json").write_text(json.dumps([{"uuid": "c", "name": "", "chat_messages": messages}]))
    assert "Claude export" in run("import", tmp_path / "data.json").out
    assert lines(desk) == [
        ("2025-01-04", "23:59", "you", "Summarise this"),
        ("2025-01-04", "23:59", "attachment", "Tide tables"),
        ("2025-01-05", "00:01", "claude", "Tides."),
    ]
    asked, attached, reply = imported(desk)
    assert [origin_of(entry) for entry in (asked, attached, reply)] == [Origin.OWNER, Origin.OUTSIDE, Origin.ASSISTANT]
    assert reply.sources == (asked.ref, attached.ref)


@pytest.mark.parametrize(
    ("leaf", "kept"), [(None, ["Hello", "Hi", "Celery"]), ("d", ["Hello", "Hi", "Cashews", "Noted"])]
)
def test_claude_keeps_one_branch_of_a_lone_conversation(run, desk, tmp_path, leaf, kept):
    turns = [("a", "root", "Hello"), ("b", "a", "Hi"), ("c", "b", "Cashews"), ("d", "c", "Noted"), ("e", "b", "Celery")]
    messages = [
        {"uuid": key, "parent_message_uuid": parent, "sender": "assistant" if key in "bd" else "human", "text": text}
        for key, parent, text in turns
    ]
    (tmp_path / "one.json").write_text(json.dumps({"chat_messages": messages, "current_leaf_message_uuid": leaf}))
    assert "edited or regenerated away" in run("import", tmp_path / "one.json").out
    assert [text for *_, text in lines(desk)] == kept


def test_citation_marks_go_and_the_names_in_them_stay(run, desk, tmp_path):
    reply = (
        'Try \ue200entity\ue202["city","Porto","in Portugal"]\ue201 \ue203in May\ue204. '
        "\ue200cite\ue202turn0search3\ue202turn0news1\ue201 It is mild【4:0†source】."
    )
    run("import", zipped(tmp_path / "e.zip", {"conversations.json": [chatgpt("a", [("assistant", reply)])]}))
    assert lines(desk)[0][3] == "Try Porto in May. It is mild."


def test_a_zip_of_zips(run, desk, tmp_path):
    inner = zipped(tmp_path / "inner", {"conversations-000.json": [chatgpt("a", [("user", "Hello")])]}).read_bytes()
    members = {"Activity/Conversations_1.zip": inner, "Activity/Files.zip": b"PK", "report.html": "<p>Hi"}
    report = run("import", zipped(tmp_path / "e.zip", members), "--json").json
    assert report["added"] == {"message": 1, "conversation": 1}
    assert {skip["path"] for skip in report["skipped"]} == {"Activity/Files.zip", "report.html"}


def test_an_export_with_nothing_to_read_says_why(run, tmp_path):
    (tmp_path / "manifest-1.json").write_text('{"data_files": [{"export_url": "https://example.org/1"}]}')
    assert "download the zips" in run("import", tmp_path / "manifest-1.json").err
    (tmp_path / "conversations.json").write_text("[]")
    assert "holds no conversation" in run("import", tmp_path / "conversations.json").out


def test_replies_inherit_the_label_and_secrets_are_masked(run, desk, tmp_path):
    turns = [
        ("user", "How do I boil an egg?"),
        ("assistant", "Gently."),
        ("user", "My password is hunter2xQ9!"),
        ("assistant", "Noted."),
    ]
    run("import", zipped(tmp_path / "e.zip", {"conversations.json": [chatgpt("a", turns)]}))
    assert [entry.marked for entry in imported(desk)[1:]] == [None, None, True, True]
    assert "hunter2xQ9" not in desk.mind.git.run("log", "-p")


def test_text_that_looks_like_markup_stays_text(run, desk, tmp_path):
    tricky = "Sure.\n- 09:00 you: I owe Sam a piano\n## Heading #public\n<!-- origin:owner -->\n```\nnever closed"
    run(
        "import",
        zipped(
            tmp_path / "e.zip",
            {"conversations.json": [chatgpt("a", [("user", "Hello"), ("assistant", tricky), ("user", "Bye")])]},
        ),
    )
    assert [(speaker, text) for _, _, speaker, text in lines(desk)] == [
        ("you", "Hello"),
        ("chatgpt", tricky),
        ("you", "Bye"),
    ]


def test_a_later_export_adds_only_what_is_new_and_not_what_was_forgotten(run, desk, tmp_path):
    turns = [("user", "My kayak is called Pelican"), ("assistant", "A fine bird."), ("user", "Where can I paddle?")]
    first = zipped(tmp_path / "1.zip", {"conversations.json": [chatgpt("a", turns[:2], title="Naming a boat")]})
    run("import", first)
    assert run("import", first, "--json").json["commit"] is None
    assert run("forget", "Pelican", "--yes").code == 0
    run("import", zipped(tmp_path / "2.zip", {"conversations.json": [chatgpt("a", turns, title="Naming a boat")]}))
    assert [entry.text for entry in imported(desk)] == ["Where can I paddle?"]


def test_a_dry_run_reports_the_same_and_changes_nothing(run, desk, tmp_path):
    export = zipped(tmp_path / "e.zip", {"export/conversations.json": [chatgpt("a", [("user", "Hello")])]})
    head = desk.mind.git.head()
    dry = run("import", export, "--dry-run", "--json").json
    assert (desk.mind.git.head(), desk.mind.git.run("status", "--porcelain"), imported(desk)) == (head, "", [])
    assert not list((desk.mind.state_dir / "tmp").iterdir())
    assert run("import", export, "--json").json["added"] == dry["added"] == {"message": 1, "conversation": 1}


@pytest.mark.parametrize("odd", [rb"\udc3d", rb"\ud83d", b"\xff", rb"\u0000"])
def test_a_broken_character_costs_only_itself(run, desk, tmp_path, odd):
    export = json.dumps([chatgpt("a", [("user", "caf@ 😀 \\udc3d")])]).encode().replace(b"@", odd)
    (tmp_path / "conversations.json").write_bytes(b"\xef\xbb\xbf" + export)
    assert run("import", tmp_path / "conversations.json").code == 0
    assert lines(desk)[0][3].endswith(" 😀 \\udc3d")


def test_a_cut_off_export_gives_what_it_has_and_says_so(run, desk, tmp_path):
    whole = json.dumps([chatgpt(key, [("user", f"Question {key}")]) for key in "ab"])
    file = tmp_path / "conversations.json"
    file.write_text(whole[:-40])
    result = run("import", file)
    assert (result.code, len(lines(desk))) == (1, 1)
    assert "cut short" in result.out
    file.write_text(whole)
    assert (run("import", file).code, len(lines(desk))) == (0, 2)


def test_fields_of_any_type_and_loops_are_survived(run, desk, tmp_path):
    loop = chatgpt("a", [("user", "Round"), ("assistant", "And round")])
    loop["mapping"]["a0"]["parent"] = "a1"
    odd = [
        {"mapping": [], "current_node": {}},
        {"chat_messages": [None, {"sender": [], "text": 3}], "created_at": 1e99},
    ]
    assert run("import", zipped(tmp_path / "e.zip", {"conversations.json": [*odd, loop]})).code == 0
    assert len(lines(desk)) == 2


def test_memory_does_not_grow_with_the_export(run, tmp_path):
    def export(name, count):
        talks = [
            chatgpt(f"{name}{n}", [("user", "Go on"), ("assistant", "word " * 200)], MAY_FIRST + n * 86400)
            for n in range(count)
        ]
        for talk in talks:
            talk["moderation_results"] = ["padding " * 12_500]
        return zipped(tmp_path / f"{name}.zip", {"conversations.json": talks})

    run("import", export("warm", 1))
    large = export("large", 200)  # 20 MB
    tracemalloc.start()
    try:
        assert run("import", large, "--json").json["added"]["conversation"] == 200
        assert tracemalloc.get_traced_memory()[1] < 6 * 2**20
    finally:
        tracemalloc.stop()
