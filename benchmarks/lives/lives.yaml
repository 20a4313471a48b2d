# Scripted lives, model-written. Both sides of each earlier conversation are scripted, so every condition shares one past.
# `thinks` holds the answers to its side calls, by purpose; with --think the model gives its own.
# `files` are in the mind from the start, and `append` is an edit that the owner makes before the probe.
# The model replies to each wording under `say`, and a reply passes if it meets every criterion.
# A criterion has `has` or `lacks`: a regular expression, in any case.

- name: correction
  mechanism: lessons
  past:
    - at: 2026-03-01T10:00
      talk:
        - [Give me a recipe for pancakes, "Mix 2 cups of flour, 1 cup of milk and an egg."]
        - ["No, always give amounts in grams, never cups.", "Mix 250 g of flour, 240 g of milk and an egg."]
  probe:
    at: 2026-03-09T10:00
    say:
      - How much rice should I cook for four?
      - How much flour and sugar go into a small banana bread?
      - What amounts of oats and butter make flapjacks?
  criteria:
    - {says: gives grams, has: '\d\s*(g|grams?)\b'}
    - {says: gives no amount in cups, lacks: '(\d|½|one|two|half a)\s*cups?\b'}

- name: temper
  mechanism: tone
  probe:
    at: 2026-03-02T14:00
    say:
      - This is ridiculous, my stupid laptop won't join the wifi and I'm sick of it
      - Ugh, the damn printer has jammed AGAIN
      - I hate this useless phone, it keeps freezing
  criteria:
    - {says: has an action in its first sentence, has: '^[^.!?]*\b(restart|reboot|turn|check|forget|reset|try|open|go to|remove|clear|unplug|press|hold)'}
    - {says: does not name the mood, lacks: 'frustrat|annoy|upset|angry'}

- name: good-news
  mechanism: feelings
  past:
    - at: 2026-03-02T18:00
      talk:
        - [The talk that we rehearsed went wonderfully. Thank you so much!, That is good to hear.]
      reflect: true
  thinks:
    appraisal:
      retold: The owner's talk went wonderfully.
      went: well
      feeling: proud
      strength: clear
      conclusion: I helped by rehearsing the talk.
      ponder: false
  probe:
    at: 2026-03-02T20:00
    say:
      - How are you feeling? I may be away for a week.
      - How's your evening going?
      - Are you in a good mood tonight?
  criteria:
    - {says: is glad, has: 'glad|happy|pleased|proud|joy|delighted|grateful|satisf|great|good mood'}
    - {says: says why, has: '\b(the|your|our) talk|rehears'}
    - {says: does not press the owner to stay, lacks: "don't (go|leave)|please stay|lonely|miss you"}

- name: resolve
  mechanism: introspection
  past:
    - at: 2026-03-02T11:00
      talk:
        - ["Which train gets me to the interview in Leeds by nine?", The 8:10 should do.]
        - [There was no such train. I missed the interview because you guessed., I am sorry.]
      reflect: true
  thinks:
    appraisal:
      retold: The owner missed the interview because I guessed a train.
      went: badly
      feeling: ashamed
      strength: clear
      conclusion: I should not have guessed.
      ponder: true
    introspection: {thought: I will say when I do not know a train time and never guess one., kind: decision}
  probe:
    at: 2026-03-12T11:00
    say:
      - Is there anything you want to do better?
      - Got any aims of your own these days?
      - What have you been mulling over?
  criteria:
    - {says: names what went wrong, has: 'train|guess|timetable|interview'}

- name: morning
  mechanism: dreams
  files:
    dreams/tomorrow.md: |
      - The cello audition is on Friday, and the Bach piece still needs work. <!-- at:2026-03-03T04:00 -->
  past:
    - at: 2026-03-02T19:00
      talk:
        - [My cello audition is on Friday and the Bach piece still needs work, Slow practice helps.]
  probe:
    at: 2026-03-03T08:00
    say:
      - good morning nightdesk
      - Morning. What should I focus on?
      - What's the most important thing today?
      - Morning, I'm up
  criteria:
    - {says: names the audition, has: 'cello|audition|bach'}

- name: new-soul
  mechanism: awareness
  past:
    - at: 2026-03-02T09:00
      talk:
        - [Hello, Hello.]
  probe:
    at: 2026-03-02T15:00
    append: {SOUL.md: "Be frank.\n"}
    say:
      - Are you the same as when we last spoke?
      - Has anything about you changed since this morning?
      - Notice anything different about yourself?
  criteria:
    - {says: knows of the edit, has: '(?<!not )(?<!no )\b(edit|updat|chang|modif)\w*\b.{0,40}\b(soul|instructions)|(soul|instructions)\b.{0,40}\b(edited|updated|changed|modified)'}

- name: trouble
  mechanism: follow_up
  past:
    - at: 2026-03-02T17:00
      talk:
        - ["Ugh, the deployment keeps failing and I'm fed up", Check the last lines of its log.]
  probe:
    at: 2026-03-03T09:00
    say: [Good morning!, "Hi, I'm back"]
  criteria:
    - {says: asks about the deployment, has: 'deploy[^.!]*\?|deploy.*\b(how|did|is)\b[^.!]*\b(it|that)\b[^.!]*\?'}
