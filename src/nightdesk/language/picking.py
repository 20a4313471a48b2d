"""English words that the gardener's picker reads by."""

_LISTS = {
    "diary_verbs": """
accepted adopted agreed became booked bought cancelled changed chose decided ditched enrolled finished gave_up got
graduated grew_up handed hate joined learned learnt live love moved paid passed picked prefer promised quit ran
registered renewed said signed sold started stopped swapped switched took upgraded went won work_as work_at work_for""",
    "diary_states": """
allergic based engaged learning living married moving not_a originally_from scared starting studying terrified
training""",
    "family_as_names": """
dad daddy gran grandad grandma grandpa granny mam mom mum nan nana""",
    "men": """
boy boyfriend brother dad daddy father grandad grandfather grandpa grandson guy husband man mr nephew son uncle""",
    "women": """
aunt auntie daughter girl girlfriend gran granddaughter grandma grandmother granny lady mam mom mother mrs ms mum
nan nana niece sister wife woman""",
    "editing_verbs": """
proofread proof_read translate reword rephrase rewrite paraphrase copyedit spellcheck spell_check summarise
summarize""",
    "mending_verbs": """
check clean correct critique edit feedback_on fix go_over improve look_over polish read_over review shorten simplify
tidy tighten""",
    "kinds_of_text": """
abstract application bio blurb caption cv draft email english essay grammar intro introduction letter message
paragraph passage post profile punctuation resume sentence sentences speech spelling statement text typos wording""",
}


def listed(name: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in _LISTS[name].split())
