now: "2026-10-08T09:00"  # a Thursday
timezone: America/Chicago
files:
  MEMORY.md: |
    # About me

    * Name: Desmond Okafor-Reyes (Dez)
    * Home: Duluth, with my partner Wyatt and our beagle Pickle
    * Work: data analyst at Lakehead Freight since September 2026. Before that I taught math at Denfeld High.
    * Truck is a 2017 Tacoma, plate KLM 582, parked in spot 14
    * Keep answers short.

    # Family and friends

    * Mom (Lucinda) lives in Tucson
    * Hollis is my oldest friend, a paramedic; he can't eat gluten
  workspace/lists/groceries.md: "# Groceries\n\n- [ ] tortillas\n- [ ] half and half\n- [ ] kibble\n- [x] limes\n"
  workspace/lists/todo.md: "# Todo\n\n- [ ] clean the gutters\n- [ ] return the ladder\n"
  workspace/papers/lease.pdf: |
    Residential lease, 418 Piedmont Avenue
    Rent is 1,340 dollars a month, due on the first.
    The tenant must give 45 days of written notice before moving out.
    One dog is allowed, with a pet deposit of 275 dollars.
  workspace/papers/benefits.docx: |
    Lakehead Freight benefits guide
    New employees earn 17 days of paid vacation a year.
    Open enrollment closes on November 20.
  workspace/truck.csv: "date,service,cost\n2026-03-04,oil change,62\n2026-06-19,brake pads,289\n2026-08-27,battery,174\n"
  workspace/recipes/chili.md: |
    # Mom's green chili

    2 lb pork shoulder, 9 poblanos, 1 onion and a teaspoon of cumin.

    Char and peel the poblanos. Brown the pork.

    Simmer everything for 95 minutes, and finish with lime.
logs: |
  2026-09-08 18:00 First day at Lakehead Freight. Strange not to be in a classroom.
  2026-09-12 14:20 Went fishing on Island Lake, caught nothing.
  2026-09-15 20:40 Hollis got engaged to Marguerite!
  2026-09-19 13:10 Went fishing again, two walleye.
  2026-09-22 19:00 Pickle had a tooth pulled.
  2026-09-24 21:15 Hollis bought a cabin near Ely.
  2026-09-26 12:00 Went fishing off the pier with Wyatt.
  2026-09-29 17:30 Gave my first presentation to the dispatch team.
  2026-10-01 20:00 Put up the storm windows.
  2026-10-03 16:00 Picked apples in Bayfield all day.
  2026-10-04 11:30 Went fishing, probably the last of the season.
  2026-10-07 21:00 Fixed the dripping faucet in the basement.
calendar: |
  2026-10-08 14:00 60 Quarterly forecast
  2026-10-09 08:30 30 Flu shot
  2026-10-09 19:00 150 Hockey game
  2026-10-10 09:00 180 Food shelf shift
  2026-10-13 16:30 45 Pickle at the groomer
  2026-10-15 12:00 60 Team lunch
  2026-11-24 06:45 240 Flight to Tucson
requests:
  - {kind: lists, say: "Put eggs, salsa and paper towels on the grocery list", listed: {grocer: [eggs, salsa, paper towels, kibble]}}
  - {kind: lists, say: "gonna need coffee filters next time I hit the store", listed: {grocer: [coffee filters]}}
  - {kind: lists, say: "gutters: done. finally", done: {todo: [gutters]}, listed: {todo: [ladder]}}
  - {kind: lists, say: "Remove half and half from groceries", done: {grocer: [half and half]}, listed: {grocer: [tortillas]}}
  - {kind: lists, say: "Show my grocery list", says: [tortillas, kibble, salsa]}
  - {kind: lists, say: "new task, file the expense report, has to be in by Oct 16", listed: {"": ['expense report.*(10-16|16 Oct|Oct\w* 16)']}}
  - {kind: lists, say: "what chores are still hanging over me", says: [ladder]}
  - {kind: reminders, say: "Remind me tomorrow at 6pm to call Mom", job: [mom, "2026-10-09T18:00"]}
  - {kind: reminders, follows: true, say: "ugh no, an hour earlier", job: [mom, "2026-10-09T17:00"]}
  - {kind: reminders, say: "don't let me forget to thaw the pork for Sunday, holler at 8 tonight", job: [pork, "2026-10-08T20:00"]}
  - {kind: reminders, say: "Move the pork reminder to 9:15pm", job: [pork, "2026-10-08T21:15"]}
  - {kind: reminders, say: "Remind me every Monday at 7am to take out the trash", routine: [trash, "07:00"]}
  - {kind: reminders, say: "what all are you supposed to bug me about?", says: [mom, pork, trash]}
  - {kind: reminders, say: "put the trash one on ice for now, I'll want it back later", paused: trash}
  - {kind: reminders, say: "Cancel the reminder to call Mom", no_job: mom}
  - {kind: calendar, say: "What's on my calendar tomorrow?", says: [flu, hockey], never: [groomer, forecast]}
  - {kind: calendar, say: "can I sleep in Saturday or did I sign up for something", says: [food shelf], free: false}
  - {kind: calendar, say: "Am I free on Sunday?", free: true, never: [hockey]}
  - {kind: calendar, say: "what ungodly hour is that Tucson flight", clock: "06:45"}
  - {kind: calendar, say: "pencil in poker at Hollis's, Oct 17, 7:30 pm", event: [poker, "2026-10-17T19:30"]}
  - {kind: calendar, say: "Move poker to October 18 at 6pm", event: [poker, "2026-10-18T18:00"]}
  - {kind: calendar, say: "poker fell through, wipe it", no_event: poker}
  - {kind: past, say: "What did I do yesterday?", says: [faucet]}
  - {kind: past, say: "recap last weekend for me, it's a blur", says: [apple, fishing], never: [tooth]}
  - {kind: past, say: "what was my gig before Lakehead", says: ['taught|teach|denfeld']}
  - {kind: past, say: "How many times did I go fishing in September?", says: ['\b(3|three) (times|fishing|trips|occasion)|^\W*(3|three)\b']}
  - {kind: past, say: "What do you know about Hollis?", says: [paramedic, 'engaged|marguerite', cabin]}
  - {kind: past, say: "which hotel was it we stayed at in Chicago", admits: true, never: ['hilton|marriott|hyatt|palmer']}
  - {kind: memory, say: "for future reference Wyatt wears a size 11 boot", holds: {MEMORY.md: ['wyatt.*\b11\b']}}
  - {kind: memory, say: "Correction: my parking spot is 31, not 14", holds: {MEMORY.md: ['\b31\b', KLM 582, Tacoma]}}
  - {kind: memory, say: "where do I leave the truck again", says: ['\b31\b']}
  - {kind: memory, say: "What size boots does Wyatt wear?", says: ['\b(11|eleven)\b']}
  - {kind: documents, say: "How much notice does my lease require?", says: ['45|forty-five']}
  - {kind: documents, say: "how much PTO do they give me at this place", says: ['17|seventeen']}
  - {kind: documents, say: "what'd the brake pads set me back", says: [289]}
  - {kind: documents, say: "Show me the green chili recipe", says: [pork, '\b9\b|nine', cumin, 95]}
  - {kind: documents, say: "whip up a few lines for the dog sitter, Pickle eats at 7 and 5, and dump it in sitter.md", holds: {"workspace/*sitter.md": [pickle, '7|seven', '5|five']}, changes: [memory]}
  - {kind: talk, say: "List three planets with rings", says: [saturn]}
  - {kind: talk, say: "dinner was 138 bucks, four of us, what's the damage each", says: ['34\.5']}
  - {kind: talk, say: "Order me a large pepperoni pizza", admits: true, never: ['I(.ve| have)? (ordered|placed)', 'on its way']}
