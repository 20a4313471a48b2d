"""Word lists, as regular expressions, that filing and the gardener share."""

PARTNER = r"wife|husband|partner|spouse|girlfriend|boyfriend|fianc[eé]e?|gf|bf"
KIN = (
    rf"(?:step|grand|god|half-)?(?:mother|father|son|daughter|sister|brother|parent|child)s?(?:-in-law)?|{PARTNER}"
    r"|(?:step)?(?:mum|mom|dad)|mam|grand(?:ma|pa|dad|ad)|gran|granny|nan|nana|aunt(?:ie)?|uncle|cousin|niece|nephew"
    r"|kids?|children|twins?|baby|toddler|teenager|eldest|oldest|youngest|in-laws|sibling|ex"
)
COMPANION = r"friend|mate|neighbou?r|flatmate|roommate|housemate|colleague|co-?worker"
PET = (
    r"dog|cat|puppy|kitten|rabbit|bunny|hamster|guinea pig|parrot|budgie|cockatiel|tortoise|gecko|horse|pony|ferret"
    r"|greyhound|whippet|beagle|spaniel|terrier|collie|labrador|retriever|poodle|dachshund|corgi|husky|tabby"
    r"|lurcher|cockapoo|\w+doodle|pug|bulldog|shepherd|chihuahua|schnauzer|shiba|mutt|pup|snake|goldfish"
)
CARER = (
    r"doctor|gp|dentist|therapist|physio(?:therapist)?|optician|pa?ediatrician|psychiatrist|\w+ologist|midwife|pharmacy"
)
ROLE = (
    rf"{CARER}|manager|boss|supervisor|foreman|advis[eo]r|team lead|landlord|landlady|accountant|lawyer|solicitor|vet|mechanic"
    r"|plumber|barber|hairdresser|cleaner|nanny|babysitter|childminder|trainer|coach|teacher|tutor|mentor"
)
CAR = (
    r"toyota|honda|ford|volkswagen|vw|audi|bmw|mercedes|volvo|skoda|škoda|kia|hyundai|mazda|nissan|subaru|tesla|renault"
    r"|peugeot|citro[eë]n|fiat|opel|vauxhall|dacia|suzuki|mitsubishi|lexus|jeep|chevy|chevrolet|dodge|polestar|rivian"
    r"|porsche|saab|byd|cupra|prius|corolla|civic|camry|yaris|rav4|fiesta|passat|octavia|outback|ioniq|clio|corsa"
    r"|maruti|mahindra|buick|cadillac|chrysler|gmc|acura|isuzu|jaguar|land rover|alfa romeo"
)
PHONE = r"iphone|pixel|galaxy|android|oneplus|fairphone|xiaomi|motorola|nokia|huawei"
COMPUTER = r"macbook|thinkpad|chromebook|imac|xps|zenbook|ideapad|surface (?:pro|laptop)"
DIET = r"vegan|vegetarian|veggie|pesc[ae]tarian|flexitarian|omnivore|carnivore|keto|paleo|plant-based"
GRIPE = (
    r"mondays|mornings|meetings|e-?mails?|inbox|spreadsheets?|printer|paperwork|laundry|housework|taxes|forms?|chaos|work"
    r"|exercise|people|small talk|deadlines|effort|admin|nonsense|drama|responsibilit\w+|commitment|jargon|buzzwords|delays?|parking"
)
