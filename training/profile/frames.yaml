# Frames that train.py fills at random, so that examples differ only in who, when or what they are about.
frames:
  name: ['My name is {name}.', 'My name is {name} {surname}', 'I''m {name}.', 'I am {name} {surname}.', '{he} is called
      {name}.', 'The user''s name is {name} {surname}.', 'Name: {name}', 'Call me {name}.', 'Goes by {name}', '{he} is
      {name} {surname}']
  home: ['I live in {town}.', 'Lives in {town}', '{he} lives in {town}.', 'Location: {town}', 'I''m based in {town}',
    'I moved to {town} last month.', 'We live in {town}.', 'Home: {town}', 'I live in a house near {town}', '{he} moved
      to {town}.']
  work: ['I''m {job}.', 'I am {job} at {employer}.', 'I work as {job}.', '{he} is {job}.', 'Works as {job}', 'I work at
      {employer}.', '{he} works for {employer}.', 'Job: {job}', 'I study {subject}.', '{he} is studying {subject} at university',
    'Is {job}', 'Works at {employer}']
  household: ['{my} {close} is called {name}.', '{my} {close}''s name is {name}.', 'My {close} is {name}', '{name} is
      my {close}.', 'I have {family}.', '{he} has {family}.', 'Has {family}', 'I live with {cohabitant}.', '{close}: {name}',
    'I''m married to {name}.', 'I have a {close} named {name}']
  wish: ['I''m {diet}.', '{he} is {diet}.', 'Diet: {diet}', 'Answer in {language}.', '{he} wants replies in {language}',
    'I prefer {style} answers.', 'Prefers {style} replies', 'Keep your answers {style}.', 'Always use {units}.', '{he}
      prefers {units}', 'Language: {language}']
  name,home: ['My name is {name} and I live in {town}.', 'Name: {name}, location: {town}']
  name,work: ['I''m {name} and I work as {job}.', '{he} is {name}, {job}']
  name,home,work: ['I''m {name}, {job} living in {town}.']
  home,work: ['I live in {town} and work as {job}.', '{he} is {job} who lives in {town}']
  home,household: ['I live in {town} with {cohabitant}.', 'Lives in {town}, has {family}']
  work,household: ['I''m {job} with {family}.']
  none: ['{other} lives in {town}.', '{other} lives in {town}', '{other} moved to {town}.', '{other} is based in {town}.',
    '{other} is {job}.', '{other} is {job} in {town}', '{other} works as {job}.', '{other} works at {employer}.', '{other}
      studies {subject}.', '{other} has {family}.', '{other} is married to {name}.', '{other} lives in {town} with {family}.',
    '{other} is {diet}.', '{other} prefers {style} emails.', '{other} speaks {language}.', '{my} {relation} is called
      {name}.', '{my} {relation}''s name is {name}.', 'My {relation} is {name} {surname}', '{name} is my {relation}.',
    '{relation}: {name}', 'I have a {relation} named {name}.', '{name}''s {close} is called {name}.', 'My {relation}''s
      {close} is {name}.', '{my} {close} likes {liking}.', '{my} {close} has {pastime} on Saturday.', 'I used to live
      in {town}.', '{he} used to live in {town}', 'I lived in {town} until 2015.', 'I''m originally from {town}.', 'I
      was born in {town}', 'I''d like to live in {town}.', 'I''m visiting {town} next week.', '{he} plans to move to {town}',
    'I went to {town} in June.', 'I used to be {job}.', 'I was {job} for six years.', '{he} used to work at {employer}.',
    'Formerly worked as {job}', 'I want to be {job}.', 'I need to find {job}.', 'I used to be {diet}.', 'I''m learning
      {language}.', 'I''m {fan}.', '{he} is {fan}.', 'I have {thing}.', '{he} has {thing}', 'I prefer {liking}.', '{he}
      prefers {liking}', 'Likes {liking}', 'I don''t like {liking}.', 'I enjoy {pastime}.', 'Hobby: {pastime}', 'I''m
      meeting {name} on Friday.', 'Call {name} tomorrow.']
fillers:
  name: [Aaron, Bianca, Chidi, Dalia, Eamon, Flora, Goran, Hye-jin, Ismail, Jana, Kenji, Lucia, Malik, Nora, Owen, Paloma,
    Quentin, Rania, Sven, Tara, Uma, Vikram, Wendy, Xavier, Yasmin, Zach, John, Mary, Sarah, David]
  surname: [Adler, Baptiste, Costa, Dlamini, Evans, Fischer, Gupta, Huang, Ivanov, Jones, Kowalski, Lopez]
  town: [Aberdeen, Bologna, Calgary, Delhi, Eindhoven, Faro, Gothenburg, Houston, Izmir, Jakarta, Kampala, London, Manchester,
    Nagoya, Ottawa, Porto, Rabat, San Diego, Taipei, Vilnius, Berlin, New York, Lisbon, Madrid, Norway, northern Italy]
  job: [a nurse, a teacher, a lawyer, a mechanic, a data scientist, a graphic designer, a doctor, an engineer, a hairdresser,
    a taxi driver, an accountant, a researcher, a consultant, a cleaner, a shop assistant, a programmer, a psychologist,
    a roofer, an editor, a surveyor, a cook, a professor, a receptionist, an economist, a ranger, a technician, a sales
      rep, a lab assistant]
  employer: [Microsoft, a hospital, the post office, a law firm, Ikea, a startup, the university, a charity, Bosch, a
      supermarket, a museum]
  subject: [architecture, computer science, psychology, maths, geography, dentistry, business, fine art]
  other: [My sister, My brother, My mother, My dad, 'My friend {name}', My cousin, My neighbour, My boss, 'My colleague
      {name}', My grandmother, 'My sister {name}', My brother-in-law, The user's sister, 'The user''s friend {name}',
    User's brother, '{name}', '{name}', '{name}', '{name} {surname}', She, He, My old classmate, My parents' friend]
  relation: [sister, brother, mother, father, friend, cousin, neighbour, manager, coach, dog, cat, horse, doctor, niece,
    aunt, goldfish, hairdresser, colleague]
  close: [wife, husband, partner, son, daughter, girlfriend, boyfriend, spouse, youngest, little boy]
  family: [a son, a daughter, two children, three kids, a toddler, a baby, two daughters, four children]
  cohabitant: [my wife, my husband, my partner, my kids, my dad, a flatmate, my sister, my family]
  diet: [vegan, vegetarian, gluten-free, allergic to eggs, allergic to soy, allergic to nuts, teetotal, lactose intolerant]
  language: [English, French, Turkish, Japanese, Danish, Arabic, Czech, Greek]
  style: [short, brief, detailed, formal, friendly, direct, plain-text, thorough]
  units: [metric, Celsius, kilometres, pounds and ounces, SI units, 24-hour time, ISO dates, US dollars]
  pastime: [tennis, gardening, chess, yoga, photography, fishing, running, painting, video games, camping, cooking, poetry]
  liking: [curry, green tea, aisle seats, blue, rainy days, cheese, old films, quiet pubs, short walks, winter, Italian
      food, long novels]
  thing: [a Honda, a piano, a drone, an e-bike, a Kindle, a dog, two cats, a caravan, a mortgage, a greenhouse, a headache,
    two sisters, a gym membership]
  fan: [a gamer, a runner, a cat person, a morning person, a Liverpool supporter, a bookworm, a perfectionist, a foodie,
    'a beginner at {pastime}', a keen gardener, nervous, hungry, on holiday, 'into {pastime}']
  my: [My, My, The user's, User's]
  he: [The user, User, The owner]
