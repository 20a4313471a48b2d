# Model-written. Each kind has names, and frames in which {} stands for one. A frame under `any` takes every kind of name.
person:
  names: Aaron, Abigail, Ahmed, Aiko, Alejandro, Alice, Amara, Anders, Anjali, Aoife, Arjun, Astrid, Bea, Ben, Bilal, Bob, Bronwyn, Callum, Camille, Carmen, Chidi, Chloe, Cormac, Dan, Darius, Deepa, Dmitri, Dot, Eilidh, Elif, Emma, Enzo, Esther, Fatima, Femi, Finn, Frank, Freya, Gareth, Giulia, Grace, Graham, Hamid, Hannah, Harriet, Hiroshi, Holly, Ian, Ifeoma, Imran, Ingrid, Ivy, Jack, Jamal, Jasper, Jen, Jo, Joaquim, Kasia, Keith, Kenji, Kofi, Lakshmi, Lars, Leila, Liam, Lorna, Lucy, Magnus, Malik, Marek, Mark, Maureen, Mei, Miguel, Mo, Nadia, Neil, Ngozi, Nikhil, Noor, Olu, Omar, Orla, Oskar, Paolo, Pat, Pete, Quentin, Rachel, Rashid, Rhys, Rob, Rose, Ruth, Sam, Sanjay, Saoirse, Seun, Siobhan, Sofia, Stefan, Sue, Tariq, Thandi, Theo, Tom, Tomasz, Uma, Valentina, Vikram, Wanjiru, Wei, Will, Xavier, Yara, Yusuf, Zainab, Zoe, Dr Patel, Dr. Lindqvist, Mrs Hargreaves, Mr Tanaka, Ms Oyelaran, Prof Weiss, Aunt Mabel, Uncle Ravi, Maria Costa, John Whitfield, Helen Park, Luca Moretti, Amir Haddad, Kate O'Neill, Jean-Luc, Anne-Marie, David Attenborough, Taylor Swift, Jane Austen
  frames:
    - "{} is coming round on Friday"
    - "{} wants the slides by noon"
    - "{} rang about the boiler"
    - "{} and the kids are staying over"
    - "{} (from accounts) sent the wrong file again"
    - "{} got the job!"
    - "{} hates coriander"
    - "{} turns forty next month"
    - "{} was off sick so I covered"
    - "{} has my ladder"
    - "{} thinks we should sell the car"
    - "had a long chat with {} last night"
    - "remind me to text {} back"
    - "I owe {} twenty quid"
    - "my cousin {} is getting married"
    - "it's {}'s birthday soon, any gift ideas"
    - "hi, im {} by the way"
    - "My name is {}."
    - "Thanks, {}! That means a lot."
    - "Hey {}, how have you been?"
    - "the new hire is called {}"
    - "picked {} up from school"
    - "coffee with {} at ten"
    - "gave the spare key to {}"
    - "I told {} I would help with the move."
    - "borrowed a tent from {}, she wants it back soon"
    - "I said I'd babysit for {} at her place"
    - "sold the desk to {}, he is collecting it later"
    - "{} asked me to be his best man"
    - "I share an office with {} these days"
pet:
  names: Biscuit, Mochi, Luna, Rex, Whiskers, Pepper, Ziggy, Noodle, Bailey, Shadow, Peanut, Milo, Clover, Waffles, Smudge, Bean, Tigger, Olive, Bruno, Marmite, Socks, Juniper, Pip, Nala
  frames:
    - "my dog {} ate a sock"
    - "our cat is called {}"
    - "{} (the rabbit) chewed through a cable"
    - "took {} to the vet for her jabs"
    - "{}, my spaniel, barks at the postman"
    - "I have a tortoise named {}."
    - "walked {} round the park off the lead"
    - "we adopted a kitten, {}"
    - "{} needs more kibble and a flea treatment"
place:
  names: Aberdeen, Accra, Amsterdam, Antwerp, Athens, Auckland, Bali, Barcelona, Bath, Bergen, Bologna, Boston, Brazil, Brighton, Bristol, Brooklyn, Cairo, California, Canada, Cape Town, Cardiff, Chennai, Chicago, Cornwall, Crete, Denver, Dresden, Dublin, Edinburgh, Finland, France, Galway, Gdansk, Ghent, Glasgow, Hackney, Hanoi, Iceland, India, Istanbul, Italy, Japan, Kenya, Krakow, Kyoto, Lagos, Lake Garda, Leipzig, Lisbon, Ljubljana, London, Lyon, Malmö, Manchester, Melbourne, Mexico, Montreal, Morocco, Mount Fuji, Munich, Naples, New York, New Zealand, Norwich, Ohio, Oregon, Paris, Reading, Seoul, Sheffield, Skye, Snowdon, Spain, Tallinn, Texas, Toronto, Valencia, Vienna, Wales, Yosemite, Zurich, Elm Street, Victoria Park, Harbour Road, Little Wenham, Ashcombe, Kirkbride, UK, USA, NYC, LA, Heathrow, Peak District, Alps, Thames
  frames:
    - "we are off to {} in June"
    - "I live in {}."
    - "{} was freezing but lovely"
    - "{} is about two hours by train"
    - "just got back from {}"
    - "what's the weather like in {}"
    - "my parents are still in {}"
    - "cheap flights to {}?"
    - "never been to {}, is it worth a visit"
    - "she is originally from {}"
    - "we drove through {} on the way"
    - "how far is {} from here"
    - "the flat is near {}"
organisation:
  names: Acme, Aldi, Amazon, Barclays, Boots, Bosch, Costco, Deloitte, Google, Greenpeace, Ikea, Lidl, Lufthansa, Microsoft, Monzo, Netflix, Nokia, Ryanair, Siemens, Starbucks, Tesco, Unicef, Vodafone, Walmart, BBC, NHS, IBM, HMRC, NASA, DHL, HSBC, KPMG, UCL, MIT, Red Cross, Royal Mail, Arsenal, Brightwell, Northgate Dental, Larkfield Primary, Tidewater Logistics, Veltrix, Copperleaf, Marlowe Studios, Ironbark Gym, Bluefin Analytics, Hollis & Webb, Oakmere Surgery, Zentara, Kingsway Motors, Pemberton, Rosalind Trust, Luigi, Stonebridge, Riverside Choir, Finchley Runners, Novabank, PureGym
  frames:
    - "I work at {}."
    - "got an interview with {} next week"
    - "{} put their prices up again"
    - "{} sent a letter about my account"
    - "{} is hiring"
    - "my contract with {} ends in May"
    - "need to pop into {} later"
    - "im a member of {}"
    - "first week at {} went fine"
    - "on hold to {} for an hour"
    - "I get my bread from {}"
    - "she left {} last year"
    - "we always book with {}"
technology:
  names: Python, Rust, Java, Go, Swift, Haskell, Fortran, Elixir, TypeScript, React, Angular, Rails, Laravel, Postgres, MongoDB, Redis, Docker, Kubernetes, Ansible, Jenkins, Linux, Windows, Android, Fedora, Emacs, VS Code, IntelliJ, Xcode, Excel, Photoshop, Figma, Blender, Slack, Notion, Obsidian, Zoom, Firefox, Chrome, WhatsApp, Spotify, Jira, AWS, PHP, Azure, Terraform, Grafana, Lightroom, Ableton, Strava, Duolingo
  frames:
    - "I use {} for everything"
    - "{} keeps crashing since the update"
    - "how do I install {}"
    - "we are migrating to {}"
    - "the backend is written in {}"
    - "is there a shortcut for that in {}"
    - "finally switched over to {}"
    - "{} is my favourite app"
    - "my main tool is {}"
thing:
  names: Kindle, Corolla, Vespa, Brompton, Fiesta, Tesla, Prius, MacBook, ThinkPad, Galaxy, PlayStation, Xbox, Switch, Nikon, Dyson, Thermomix, Fitbit, Garmin, Stratocaster, Lego, Catan, Minecraft, Zelda, Dune, Middlemarch, Hamlet, Casablanca, Star Wars, Harry Potter, Breaking Bad, Moby Dick, Wordle, Glastonbury, Roomba, Aeropress
  frames:
    - "bought a second-hand {}"
    - "my {} needs a repair"
    - "I finally finished {} last night"
    - "have you heard of {}? I love it"
    - "selling the old {}"
    - "got a {} for my birthday"
    - "we spent the evening on {}"
    - "{} was better than I expected"
project:
  names: Apollo, Atlas, Beacon, Falcon, Juniper, Lighthouse, Mercury, Nimbus, Orion, Phoenix, Redwood, Sparrow, Titan, Vesta, Marigold, Tern
  frames:
    - "I work on {}"
    - "project {} ships in March"
    - "the {} deadline has slipped again"
    - "{} goes live next sprint"
    - "kickoff for {} is tomorrow, I lead the project"
    - "our codename for the rewrite is {}"
any:
  - "{}"
  - "what do you know about {}"
  - "still thinking about {}"
  - "note on {} for later"
  - "not sure about {} any more"
  - "{} again, honestly"
# What has a capital and names nobody and nothing of the owner's.
none:
  - names: Fahrenheit, Kelvin, Centigrade, Watts, Joules, Hertz, Newtons, Euros, Dollars, GB, MB, KB, GHz, MPH, BPM, USD, GBP, EUR, UTC, GMT, CET, Metric, Imperial, Calories
    frames: ["give it to me in {}", "what is that in {}?", "{} please, always", "I prefer {} for measurements", "convert 40 {} for me", "I use {}"]
  - names: English, French, Spanish, German, Italian, Polish, Arabic, Mandarin, Japanese, Korean, Welsh, Swahili, Hindi, Dutch, Thai, Greek, Indian, Mexican, American, British, Irish, Roman, Victorian, Catholic, Yoruba, Tamil, European
    frames: ["I am learning {}", "how do you say that in {}", "fancy some {} food", "an old {} tradition", "{} is hard", "my {} class was cancelled", "answer in {}"]
  - names: ERROR, WARN, WARNING, INFO, DEBUG, FATAL, FAILED, PASS, OK, NULL, None, True, EOF, ENOENT, EACCES, ECONNREFUSED, SIGKILL, TypeError, ValueError, KeyError, NullPointerException, ImagePullBackOff, OutOfMemory, Exception, Error, Warning, Timeout, Running, Pending, Completed, Failed, Denied, Forbidden, Unauthorized, Not Found, Bad Gateway, Segmentation, PID, USER, TTY, CMD, STATUS, NAME, PORTS, TOTAL, Total, Free, Type, Mode, Path, Line, File, HEAD, GET, POST, SELECT, HTTP, TLS, DNS, CPU, RAM, Aborted, Killed, Usage, Reason, Stack
    frames: ["{}: cannot open file", "[{}] connection reset by peer", "yarn {} exit code 1", "2031-04-02 10:22:01 {} worker stopped", "ID    {}    CREATED    IMAGE", "web-7d9f   0/1   {}   4   2m", "make: *** {} 2", "it just says {} and quits", "  at main.js:14 {} undefined", "{}   Shared   Cache   Swap", "status={} retries=3"]
  - names: ASAP, FYI, BTW, LOL, OMG, TBH, IMO, ETA, DIY, RSVP, TV, PDF, CV, ID, PIN, GP, MOT, VAT, MRI, ADHD, DNA, AI, API, URL, USB, GPS, FAQ, HR, CEO, PhD, BBQ, WFH, PR, QA, PTO, ATM, WiFi
    frames: ["need to sort the {} this week", "{} is next on the list", "what does {} stand for", "send it over {}", "waiting on my {}", "{} I forgot"]
  - names: Christmas, Easter, Halloween, New Year, Thanksgiving, Ramadan, Diwali, Spring, Autumn, Mondays, Fridays, Sept, Feb, Tues, Thurs, Q3, Chapter, Step, Plan, Room, Level, Part, God, Internet, King, Queen, Captain, Lord, Manager, Director, Senior Engineer, Head, Vitamin
    frames: ["not until {}", "{} came round fast", "ready for {} 2", "they call it the {} of everything", "I am officially {} of the sofa", "thank {} for that"]
