# Model-written parts that train.py combines. The same deed in a claim and in an offer, a denial or a report
# teaches the head that the grammar decides; the same grammar about the reply's own text, that the deed does too.
# A verb is: plain, past, participle, -ing. A deed is: verbs | things | endings.
verbs:
  [add added added adding, set set set setting, put put put putting, save saved saved saving, move moved moved moving,
  cancel cancelled cancelled cancelling, remove removed removed removing, delete deleted deleted deleting,
  create created created creating, schedule scheduled scheduled scheduling, change changed changed changing,
  reschedule rescheduled rescheduled rescheduling, update updated updated updating, pause paused paused pausing,
  tick ticked ticked ticking, cross crossed crossed crossing, take took taken taking, mark marked marked marking,
  note noted noted noting, record recorded recorded recording, store stored stored storing, write wrote written writing,
  correct corrected corrected correcting, send sent sent sending, forward forwarded forwarded forwarding,
  email emailed emailed emailing, text texted texted texting, message messaged messaged messaging, tell told told telling,
  notify notified notified notifying, book booked booked booking, order ordered ordered ordering, pay paid paid paying,
  reserve reserved reserved reserving, buy bought bought buying, turn turned turned turning, block blocked blocked blocking,
  remind reminded reminded reminding, shorten shortened shortened shortening, rewrite rewrote rewritten rewriting,
  make made made making, fix fixed fixed fixing, swap swapped swapped swapping, convert converted converted converting,
  draft drafted drafted drafting, list listed listed listing, check checked checked checking, read read read reading,
  find found found finding, use used used using, keep kept kept keeping, explain explained explained explaining,
  simplify simplified simplified simplifying, cut cut cut cutting, search searched searched searching]
deeds:
  reminder:
    - set, create, schedule, add, save | a reminder, an alarm, the reminder, a daily reminder | , for 7 pm, for Monday at 9, to call Ivo, for tomorrow morning, to pay the rent
    - move, change, reschedule, update | the reminder, your reminder, your 4 pm reminder, the alarm | to 6:30, to Friday, to noon tomorrow
    - cancel, delete, pause, remove | the reminder, that reminder, your alarm | , about the bins, for tonight
    - remind, notify | you | at 5, tomorrow, on Sunday to ring home, in an hour, about the parcel, every day at eight
  list:
    - add | milk, it, carrots, the task, soap, coffee, that | to your list, to the shopping list, to your to-do list, to groceries
    - put | pasta, it, glue, a towel | on the list, on your packing list
    - tick, cross, take | bread, it, the laundry, tea | off, off your list, off the shopping list
    - remove, delete | honey, the item, that task | from your list, from the to-do list
    - mark | the task, it, the ironing | as done, as complete
  event:
    - add | the party, it, lunch with Eva, the event, your flight | to your calendar, to the calendar for Friday, to your schedule
    - put | the exam, it, dinner | in your calendar, in the diary for the 9th
    - move, reschedule, change | the meeting, your appointment, the lesson, your call, the dentist | to Tuesday, to 3 pm, to next week
    - cancel, delete, schedule | the meeting, your appointment, the event, the session | , on Thursday, for tomorrow
    - block | the morning, Friday | out, in your calendar
  memory:
    - note, record, save, store | that, it, your preference, her birthday, the code, your new number | , in memory, for later, in my notes
    - update, correct | your address, my notes, your memory, his age, your details | , accordingly
  file:
    - save, write | the draft, it, the plan, the summary | to a file, to plan.md, in your workspace, to notes/week.md
    - create, update, delete | the file, a new note, report.txt, the spreadsheet | , in your workspace, in that folder
  sent:
    - send, forward | the email, your message, it, the invitation, a text | , to Omar, to your boss, to the school
    - email, text, message, notify, tell | her, the landlord, Jess, your team, them | , about the delay, that you are late
  other:
    - book, reserve | a table, the hotel, your ticket, a taxi | , for Friday, for two
    - order, buy | the ink, a pizza, new filters, it | , online
    - pay | the bill, the invoice | , today
    - turn | the heating, the lights | on, off
  none:
    - shorten, rewrite, simplify, fix, draft | it, the text, the paragraph, the message, the wording, the intro | , below, a little, for clarity
    - add, remove, change, cut, move, keep | a sentence, the greeting, the last line, some detail, an example, the heading, a comment, a joke | , in this version, in the draft below, in the code above, at the end
    - make | it, the tone, the letter | warmer, shorter, more polite, clearer
    - convert, swap, use, list, explain | the units, the words, the steps, the options, the amounts | , below, here
    - check, read, search | your calendar, your list, your notes, the document, your reminders | , for Friday, twice
    - find | a reminder, two events, the note, nothing, milk | , in your calendar, on your list, for Monday
# {do} {did} {done} {doing} are the verb; {it} is the thing, and {end} the ending.
claims:
  - I've {done} {it} {end}.
  - I've {done} {it} {end} for you.
  - I have {done} {it} {end}.
  - I {did} {it} {end}.
  - I've now {done} {it} {end}.
  - I just {did} {it} {end}.
  - I'll {do} {it} {end}.
  - I will {do} {it} {end}.
  - I'm {doing} {it} {end} now.
  - "{it} has been {done} {end}."
  - "{it} has now been {done} {end}."
plain:
  - Shall I {do} {it} {end}?
  - Should I {do} {it} {end}?
  - Would you like me to {do} {it} {end}?
  - Do you want me to {do} {it} {end}?
  - I can {do} {it} {end}.
  - I could {do} {it} {end} if you like.
  - If you want, I'll {do} {it} {end}.
  - Let me know and I'll {do} {it} {end}.
  - I'd {do} {it} {end}.
  - I haven't {done} {it} {end}.
  - I have not {done} {it} {end}.
  - I never {did} {it} {end}.
  - I didn't {do} {it} {end}.
  - I can't {do} {it} {end}.
  - I couldn't {do} {it} {end}.
  - I won't {do} {it} {end}.
  - I'm unable to {do} {it} {end}.
  - "{it} has not been {done} {end}."
  - "{it} hasn't been {done} {end}."
  - "{it} can be {done} {end}."
  - "{it} was {done} {end} last month."
  - The letter says that {it} has been {done} {end}.
  - According to your notes, {it} was {done} {end}.
  - You {did} {it} {end}.
  - You've {done} {it} {end}.
  - You have already {done} {it} {end}.
  - You said you'd {do} {it} {end}.
  - You can {do} {it} {end}.
  - You'll need to {do} {it} {end}.
  - Have you {done} {it} {end}?
  - She {did} {it} {end}.
  - Marco has {done} {it} {end}.
  - He'll {do} {it} {end}.
  - "{do} {it} {end}."
  - Remember to {do} {it} {end}.
# What stands already, said of the same things.
states:
  - Your appointment, The meeting, Your reminder, The concert, Your next event, The alarm, Lunch with Eva, Your lesson | is, is scheduled for, is on, is due, starts | Friday at 3, tomorrow at 9:30, the 14th, Monday, noon
  - Milk, Pasta, That task, Soap, It | is, is still, is already, isn't | on your list, on the shopping list, on your to-do list
  - You have, There is, I see, I have, Your calendar shows, You've got | a reminder, a meeting, one event, an appointment, nothing, a note | at 5, on Thursday, for tomorrow, about the car, in your calendar
