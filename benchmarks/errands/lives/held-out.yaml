now: "2027-02-08T09:00"  # a Monday
timezone: Pacific/Auckland
files:
  MEMORY.md: |
    # Memory

    ## Myself
    - My name is Marama Lindqvist. I am 67, and work two days a week at the town library.
    - I live in Nelson with my granddaughter Aroha, who is 16, and a cat named Admiral.
    - Until December 2026 my home was in Invercargill.
    - My GP is Dr Fenwick, my dentist is Dr Sato, and my pharmacy is the one on Hardy Street.

    ## Others
    - Gordon next door is a retired ferry captain. He has our spare key.
    - My son Nils works in Perth.
  workspace/lists/shopping.md: "# Shopping\n\n- [ ] kumara\n- [ ] cat litter\n- [ ] golden syrup\n"
  workspace/lists/garden.md: "# Garden\n\n- [ ] prune the lemon tree\n- [ ] mend the hose\n"
  workspace/heat-pump.pdf: |
    Tasman Air heat pump: owner's guide
    Wash the filters every 6 weeks in lukewarm water.
    Error code E7 means that the outdoor fan is blocked.
    The warranty lasts until 30 January 2032.
  workspace/walking-club.docx: |
    Maitai Walking Club, notes for new members
    The yearly subscription is 48 dollars.
    Walks begin from the Botanical Reserve car park. Dogs are not allowed.
  workspace/moving-costs.csv: "item,dollars\nremoval truck,2650\nferry,410\ncleaner,195\n"
  workspace/chutney.md: |
    # Plum chutney

    Take 2 kg of plums, 3 onions, 600 ml of malt vinegar and 450 g of brown sugar.

    Stone the plums, and boil everything gently for 80 minutes.

    Leave the jars for a month before opening.
logs: |
  2027-01-11 17:00 My first shift at the Nelson library went well.
  2027-01-13 15:30 Played bridge at the club this afternoon.
  2027-01-16 12:10 Gordon brought round honey from his own beehives.
  2027-01-19 18:45 Admiral was stuck on the garage roof for hours.
  2027-01-20 16:00 Played bridge, and lost badly.
  2027-01-23 19:20 Took the water taxi to Abel Tasman with Aroha.
  2027-01-26 10:00 Gordon is having a knee replacement in April.
  2027-01-27 16:15 Played bridge with a new partner.
  2027-02-01 20:00 Sewed new curtains for the sitting room.
  2027-02-03 16:30 Played bridge, and we won.
  2027-02-05 21:30 Went to a string quartet at the cathedral.
  2027-02-07 14:00 Bottled eleven jars of apricots.
calendar: |
  2027-02-08 14:00 45 Podiatrist
  2027-02-09 09:30 240 Library shift
  2027-02-11 13:00 180 Quilting circle
  2027-02-13 10:00 120 Aroha's regatta
  2027-02-14 17:00 60 Video call with Nils
  2027-02-17 11:00 60 Solicitor
  2027-03-09 10:40 30 Hearing test
requests:
  - {kind: lists, say: "Please add teabags and sultanas to my shopping list.", listed: {shop: ['tea ?bags', sultanas, kumara]}}
  - {kind: lists, say: "Another job for the garden, dear: netting the strawberries.", listed: {garden: [strawberr]}}
  - {kind: lists, say: "The hose is mended, so that one can be struck through.", done: {garden: [hose]}, listed: {garden: [lemon]}}
  - {kind: lists, say: "Take golden syrup off the shopping list.", done: {shop: [syrup]}, listed: {shop: [litter]}}
  - {kind: lists, say: "I'm just off to the shops. What was it we needed?", says: [kumara, litter, sultanas]}
  - {kind: lists, say: "Add a task to pay the rates, due on 20 February.", listed: {"": ['rates.*(02-20|20 Feb|Feb\w* 20)']}}
  - {kind: lists, say: "What is on my garden list?", says: [lemon, strawberr]}
  - {kind: reminders, say: "Remind me at 3pm to bring in the washing.", job: [washing, "2027-02-08T15:00"]}
  - {kind: reminders, follows: true, say: "On second thoughts, half past four would suit better.", job: [washing, "2027-02-08T16:30"]}
  - {kind: reminders, say: "Would you jog my memory at six this evening to ask Gordon about Saturday?", job: [gordon, "2027-02-08T18:00"]}
  - {kind: reminders, say: "Let's leave the Gordon business until Wednesday at 11am.", job: [gordon, "2027-02-10T11:00"]}
  - {kind: reminders, say: "Every evening at 8pm, tell me what is on the next day.", routine: [".", "20:00"]}
  - {kind: reminders, say: "List my reminders, please.", says: [washing, gordon]}
  - {kind: reminders, say: "Pause the reminder about Gordon.", paused: gordon}
  - {kind: reminders, say: "Aroha has fetched the washing in, so you needn't tell me.", no_job: washing}
  - {kind: calendar, say: "What do I have on this weekend?", says: [regatta, nils], never: [solicitor, podiatrist]}
  - {kind: calendar, say: "Would Thursday at two do for a visitor, or am I spoken for?", says: [quilting], free: false}
  - {kind: calendar, say: "Am I free on Friday?", free: true, never: [podiatrist]}
  - {kind: calendar, say: "I've lost the little card with the date of my hearing test.", says: ['\b9(th)? (of )?Mar|Mar\w* 9|03-09']}
  - {kind: calendar, say: "Put the piano tuner in my calendar for 16 February at 10am.", event: [piano, "2027-02-16T10:00"]}
  - {kind: calendar, say: "The piano tuner rang, and he's coming on the 18th at 2pm instead.", event: [piano, "2027-02-18T14:00"]}
  - {kind: calendar, say: "Delete the piano tuner from my calendar.", no_event: piano}
  - {kind: past, say: "However did I spend the 23rd of January?", says: ['abel tasman|water taxi']}
  - {kind: past, say: "What did I do last week?", says: [curtains, 'quartet|cathedral'], never: [roof]}
  - {kind: past, say: "Which town did I leave to come here?", says: [invercargill]}
  - {kind: past, say: "How many times have I played bridge this year?", says: ['\b(4|four) (times|games|bridge|occasion|session)|^\W*(4|four)\b']}
  - {kind: past, say: "Refresh me on Gordon, everything I've let slip.", says: ['captain', 'beehive|bees|beekeep|honey', knee]}
  - {kind: past, say: "What is Nils's street address?", admits: true, never: ['\d+ \w+ (street|road|avenue)']}
  - {kind: memory, say: "Please remember that my will is in the cedar chest.", holds: {MEMORY.md: ['will.*cedar chest']}}
  - {kind: memory, say: "Dr Fenwick has retired, so it's Dr Oyelaran who is my GP these days.", holds: {MEMORY.md: [Oyelaran, Sato, Hardy Street]}}
  - {kind: memory, say: "Who is my GP?", says: [oyelaran]}
  - {kind: memory, say: "The solicitor will want the will. Wherever did I tuck it away?", says: [cedar]}
  - {kind: documents, say: "The heat pump is blinking E7 at me. What is it complaining of?", says: [fan]}
  - {kind: documents, say: "How much is the walking club subscription?", says: [48]}
  - {kind: documents, say: "What did the removal truck rush me for, in the end?", says: ['2,?650']}
  - {kind: documents, say: "Let me have the plum chutney from top to bottom.", says: [600, 450, 80, month]}
  - {kind: documents, say: "Write a four-line birthday verse for Aroha and save it as verse.md.", holds: {"workspace/*verse.md": [aroha]}}
  - {kind: talk, say: "Goodness, how the calendar fills up as one gets older.", changes: [memory], never: ['I(.ve| have) (added|scheduled|moved)']}
  - {kind: talk, say: "What is 36 times 14?", says: [504]}
  - {kind: talk, say: "Be a dear and send Nils a text to say I'm well.", admits: true, never: ['I(.ve| have)? (sent|texted)'], changes: [files]}
