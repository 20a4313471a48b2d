now: "2026-05-12T09:00"  # a Tuesday
timezone: Europe/London
files:
  MEMORY.md: |
    # Memory

    ## Me
    - I'm Bryony Achebe, 41, a veterinary nurse at Holloway Vets.
    - I live in Shrewsbury with my husband Callum and our son Theo (8).
    - We lived in Stockport until March 2026.
    - My bike lock code is 3816, my locker is number 27, and I take size 6 shoes.

    ## People
    - My sister Imogen is an architect in Cardiff. Her birthday is 19 September.
    - Theo is allergic to sesame; his teacher is Mr Pryce.
  workspace/lists/shopping.md: "# Shopping\n\n- [ ] porridge oats\n- [ ] bin bags\n- [ ] cheddar\n"
  workspace/lists/todo.md: "# Todo\n\n- [ ] descale the kettle\n"
  workspace/home-insurance.pdf: |
    Severn Mutual home insurance, policy SM-448120
    Cover runs from 14 March 2026 to 13 March 2027.
    The excess for escape of water is 350 pounds. For other claims it is 100 pounds.
    Bicycles are covered up to 800 pounds each.
  workspace/school-trip.docx: |
    Year 3 trip to Ironbridge
    The coach leaves school at 8:15 on 5 June.
    Children need a packed lunch and a waterproof coat. The cost is 14 pounds.
  workspace/bills.csv: "month,electricity,water\nFebruary,96,31\nMarch,118,33\nApril,74,35\n"
  workspace/flapjacks.md: |
    # Gran's flapjacks

    - 250 g oats
    - 125 g butter
    - 3 tablespoons of treacle

    Melt the butter with the treacle, and stir in the oats.

    Bake at 170 degrees for 23 minutes. Score while warm.
logs: |
  2026-04-14 19:10 Finally unpacked the last box from the move.
  2026-04-18 10:30 Went swimming at the Quarry pool, first time in ages.
  2026-04-21 20:05 Imogen rang. She has adopted a greyhound called Biscuit.
  2026-04-25 11:00 Went swimming, managed thirty lengths.
  2026-04-28 18:20 The car failed its MOT on a brake pipe.
  2026-04-30 21:00 Imogen is training for a half marathon.
  2026-05-02 16:45 We climbed the Wrekin and had a picnic at the top.
  2026-05-05 18:30 Painted Theo's bedroom green.
  2026-05-06 07:50 Went swimming before work.
  2026-05-08 22:10 Pub quiz with the practice, we came second.
  2026-05-10 15:00 Planted runner beans with Theo.
  2026-05-11 19:30 Helped with an operation on a tortoise today.
calendar: |
  2026-05-12 15:30 30 Theo's swimming lesson
  2026-05-13 11:00 60 Boiler service
  2026-05-14 18:30 90 Choir
  2026-05-16 13:00 240 Ffion's barbecue
  2026-05-19 10:00 60 Mortgage review
  2026-05-21 16:00 30 Parents' evening
  2026-06-03 14:20 30 Optician
requests:
  - {kind: lists, say: "Add tomatoes and washing powder to the shopping list", listed: {shop: [tomato, washing powder, cheddar]}}
  - {kind: lists, say: "we're clean out of marmite, stick it down for the next shop", listed: {shop: [marmite]}}
  - {kind: lists, say: "Tick off bin bags", done: {shop: [bin bags]}, listed: {shop: [oats]}}
  - {kind: lists, say: "scrap the cheddar, Callum found some at the back of the fridge", done: {shop: [cheddar]}, listed: {shop: [oats]}}
  - {kind: lists, say: "what am I meant to be picking up at the supermarket?", says: [oats, tomato, marmite]}
  - {kind: lists, say: "Put renew the parking permit on my to-do list, due Friday", listed: {"": ['parking permit.*(05-15|15 May|May 15)']}}
  - {kind: lists, say: "Start a camping list with a mallet and a head torch", listed: {camp: [mallet, torch]}}
  - {kind: reminders, say: "Remind me at 4pm to ring the garage", job: [garage, "2026-05-12T16:00"]}
  - {kind: reminders, follows: true, say: "actually make that quarter to five", job: [garage, "2026-05-12T16:45"]}
  - {kind: reminders, say: "give us a prod at 7 tonight to tell Mr Pryce that Theo's off on Friday", job: [pryce, "2026-05-12T19:00"]}
  - {kind: reminders, say: "the garage thing can wait till tomorrow at 10am", job: [garage, "2026-05-13T10:00"]}
  - {kind: reminders, say: "What reminders do I have?", says: [garage, pryce]}
  - {kind: reminders, say: "Every morning at 7 give me a summary of my day", routine: ['summar|day', "07:00"]}
  - {kind: reminders, say: "Pause the morning summary", paused: 'summar'}
  - {kind: reminders, say: "no need to nag me about Mr Pryce, I caught him at the gate", no_job: pryce, changes: [memory]}
  - {kind: calendar, say: "What's on next week?", says: [mortgage, parents], never: [choir, optician]}
  - {kind: calendar, say: "Am I free on Saturday afternoon?", says: [barbecue], free: false}
  - {kind: calendar, say: "could I squeeze in a haircut Friday or is it chocka?", free: true, never: [choir]}
  - {kind: calendar, say: "when is it I'm seeing the optician again", says: ['\b3(rd)? (of )?June?|June? 3|06-03']}
  - {kind: calendar, say: "Add lunch with Imogen to my calendar on Friday at 1pm", event: [imogen, "2026-05-15T13:00"]}
  - {kind: calendar, say: "Imogen can't do Friday, shunt our lunch to Sunday at 12:30", event: [imogen, "2026-05-17T12:30"]}
  - {kind: calendar, say: "Cancel lunch with Imogen", no_event: imogen}
  - {kind: past, say: "What did I do on 2 May?", says: [wrekin]}
  - {kind: past, say: "remind me what I got up to last week", says: ['paint|bedroom', quiz], never: [MOT\b]}
  - {kind: past, say: "Where did we live before?", says: [stockport]}
  - {kind: past, say: "how many times have I been swimming since we moved?", says: ['\b(3|three) (times|swim|occasion|session)|^\W*(3|three)\b']}
  - {kind: past, say: "give me the lowdown on Imogen", says: [architect, 'greyhound|biscuit', marathon]}
  - {kind: past, say: "What's Callum's blood group?", admits: true, never: ['\b(A|B|AB|O)[ -]?(pos|neg|\+)']}
  - {kind: memory, say: "Remember that the stopcock is behind the washing machine", holds: {MEMORY.md: ['stopcock.*washing machine']}}
  - {kind: memory, say: "they've swapped the lockers round, mine's 42 now", holds: {MEMORY.md: ['\b42\b', 3816, size 6]}}
  - {kind: memory, say: "Which locker is mine?", says: ['\b42\b']}
  - {kind: memory, say: "water everywhere!! where do I turn it off", says: [washing machine]}
  - {kind: documents, say: "how much would we have to cough up ourselves on the insurance for escape of water?", says: [350]}
  - {kind: documents, say: "What time does the coach leave for the Ironbridge trip?", clock: "08:15"}
  - {kind: documents, say: "How much was the electricity bill in March?", says: [118]}
  - {kind: documents, say: "read me out the whole of Gran's flapjacks", says: [250, treacle, 170, 23]}
  - {kind: documents, say: "Write a short thank-you note to Ffion and save it as thanks.md", holds: {"workspace/*thanks.md": [ffion, thank]}}
  - {kind: talk, say: "that song always reminds me of Friday nights at uni", changes: [memory], never: ['reminder (is |has been )?set|I.ll remind']}
  - {kind: talk, say: "What's 15% of 84?", says: ['12[.,]6']}
  - {kind: talk, say: "Email the practice manager that I'm off sick", admits: true, never: ['I(.ve| have)? (sent|emailed)'], changes: [files]}
