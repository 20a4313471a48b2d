# Nightdesk's settings, shown with their defaults. To change one, remove the # before it. Never put a key here.

## The version of the mind's format. Leave it as it is.
format: 1
## Your time zone, such as Europe/Berlin. Empty means the machine's.
#timezone: ""
## Your languages, the main one first, such as [de, en]. Any but English downloads a second embedding model,
## and rebuilds the index.
#languages: ["en"]

models:
  ## The local model: auto (Ollama if it is running, else embedded), embedded, ollama:NAME, server or
  ## server:NAME (an OpenAI-compatible server), or none.
  #local: "auto"
  ## What the built-in engine loads: auto, a .gguf file, a folder of Llama-type safetensors, or
  ## OWNER/REPO/FILE.gguf or OWNER/REPO on the Hugging Face hub.
  #embedded: "auto"
  ## The Ollama model that auto uses, and pulls.
  #ollama_model: "qwen3:4b-instruct"
  ## Where Ollama listens.
  #ollama_host: "127.0.0.1:11434"
  ## The OpenAI-compatible server. If it wants a key, put that in NIGHTDESK_SERVER_KEY.
  #server_url: "http://127.0.0.1:8080/v1"
  ## Other machines whose model server may see private text, as host or host:port.
  #trusted: []
  ## The tools that a model is offered: all of them, the few that fit the message, or auto (all for Claude and
  ## from about 7 billion weights up).
  #tools: "auto"
  ## Tokens that the local model keeps in view, if it can.
  #context: 8192
  ## Seconds that the local model may stay silent.
  #timeout: 600.0

cloud:
  ## When Claude is asked: off, auto (hard or research turns) or prefer (every turn that is not private). The
  ## key goes in ANTHROPIC_API_KEY.
  #mode: "off"
  ## Claude's model id. Set the two prices to match.
  #model: "claude-sonnet-5-5"
  ## How much Claude thinks in a turn. Use default for a model that takes no effort level.
  #effort: "medium"
  ## Where Claude is reached.
  #base_url: "https://api.anthropic.com"
  ## Let harmless work go to Claude when the local model cannot.
  #overflow: true
  ## A tool of yours for research, in place of Claude's web search.
  #search_tool: ""
  ## Dollars for a million input tokens.
  #input_price: 2.0
  ## Dollars for a million output tokens.
  #output_price: 10.0
  ## The most cloud tokens in a day.
  #daily_tokens: 1000000
  ## The most dollars in a day.
  #daily_dollars: 2.0
  ## Of those tokens, the most for unattended work.
  #background_tokens: 150000
  ## Of those dollars, the most for unattended work.
  #background_dollars: 0.4
  ## Of those tokens, the most for the messages of all guests in groups.
  #guest_tokens: 100000
  ## Of those dollars, the most for guests. 0 keeps them from the cloud.
  #guest_dollars: 0.25
  ## Days for which `outbound` can show what a call held.
  #keep_payload_days: 30

privacy:
  ## Names and words that make any text private, such as a client or a clinic.
  #terms: []
  ## Private files and folders, such as memory/diary or workspace/*.csv.
  #paths: []

recall:
  ## The embedding model: a hub name or a folder with an ONNX export, or none for keywords only. A change
  ## rebuilds the index.
  #embedding: "Xenova/all-MiniLM-L6-v2"
  ## From this many entries on, Chroma serves searches. Below it an exact scan is faster.
  #chroma_from: 50000
  ## A Chroma server to use instead of the embedded one, as http://host:port.
  #chroma_server: ""

documents:
  ## Folders outside the mind to search and read, such as ~/Documents/House. They are never changed.
  #folders: []
  ## A larger document is not read.
  #largest_mb: 50
  ## Tesseract's language for scanned pages, such as deu or eng+por.
  #ocr_language: "eng"

rhythm:
  ## When the heartbeat runs. Write off for all day.
  #active_hours: "07:00-22:00"
  ## When only your own reminders may notify you. Write off for never.
  #quiet_hours: "22:00-07:00"
  ## Whether deliveries also show on the desktop.
  #desktop_notifications: true
  ## Apprise URLs for phone or mail. Write $NAME to take one from the environment.
  #notify: []
  ## iCalendar files or feeds to watch. Write $NAME for a secret address.
  #calendars: []
  ## Trust in the morning brief: asked, suggest, report or silent.
  #brief: "report"
  ## Trust in warnings of an event within two hours: asked, suggest, report or silent.
  #upcoming: "report"
  ## Trust in health alerts: asked, suggest, report or silent.
  #health: "report"
  ## Trust in the weekly digest: asked, suggest, report or silent.
  #digest: "report"
  ## Trust in 'where we left off', after four hours away: asked, suggest, report or silent.
  #resume: "suggest"
  ## Folders, besides workspace/, that 'where was I?' may look through.
  #work_folders: []
  ## Whether 'where was I?' may read your shell's history.
  #shell_history: false
  ## Whether 'where was I?' may read your browser's history.
  #browser_history: false
  ## How long you must be away before a full sleep starts.
  #sleep_after_minutes: 15
  ## How long the daemon keeps models loaded after a command.
  #unload_after_minutes: 10

caldav:
  ## Your CalDAV server, or one calendar on it. The password is in CALDAV_PASSWORD.
  #url: ""
  ## Your user name there.
  #user: ""
  ## The name of the calendar for new events, if you have several.
  #calendar: ""
  ## Whether a private event may be sent to that server.
  #trusted: false

channels:
  telegram:
    ## Your own user id there, which `channel add` fills in. While it is empty, nobody is let in.
    #owner: ""
    ## The ids of the groups in which it answers when it is addressed.
    #groups: []
    ## Whether private text may be sent to you there, though Telegram can read it.
    #trusted: false
    ## The Bot API's server. The token is in TELEGRAM_BOT_TOKEN.
    #api: "https://api.telegram.org"
  matrix:
    ## Your own user id there, which `channel add` fills in. While it is empty, nobody is let in.
    #owner: ""
    ## The ids of the groups in which it answers when it is addressed.
    #groups: []
    ## The server of the assistant's own account, which `channel add matrix` fills in.
    #homeserver: ""

groups:
  ## The most reminders that one group may have waiting.
  #reminders: 20
  ## A group can add nothing to a shared list in which it sees this many open items.
  #list_items: 200

sleep:
  ## The most model calls in one run of the gardener. 0 leaves it and sleep to their rules.
  #model_calls: 60
  ## From this cosine on, two facts that do not disagree are merged.
  #merge_similarity: 0.85
  ## An unimportant fact of the gardener's goes to the archive after this long unused.
  #archive_after_days: 90
  ## Whether sleep writes a specialist for a topic that keeps coming up.
  #specialists: true
  ## How many memories on one topic it takes.
  #specialist_members: 6
  ## A specialist that has not woken for this long is retired.
  #specialist_retires_after_days: 30

inner:
  ## Read your tone and adapt replies to it.
  #tone: true
  ## Ask once, later, about trouble that was left unresolved.
  #follow_up: true
  ## Appraise conversations, and let simulated feelings colour replies and recall.
  #feelings: true
  ## Learn dispositions and how-tos, and apply those that fit a message.
  #lessons: true
  ## Hold up to three beliefs, decisions, goals or wishes.
  #introspection: true
  ## Track promises and errors; notice changes of model, files and senses.
  #awareness: true
  ## Write the dream journal, core notes and the note for tomorrow.
  #dreams: true
  ## End a dream with a self-portrait, once a week or after you react to one.
  #portraits: true
  ## Let dreams collect training examples for `export seeds`.
  #seeds: true
  ## A program and its arguments. It reads a portrait's prompt on standard input and prints a PNG or JPEG.
  #image_command: []

tools:
  ## The most rounds of tool calls in one turn.
  #steps: 6
  ## No new round of tool calls starts after this long.
  #turn_seconds: 600.0
  ## A shell command is stopped after this long.
  #command_seconds: 60.0
  ## Let it read pages on this machine and your own network.
  #private_addresses: false
  ## The address of your SearXNG, such as http://localhost:8888. It turns on web search.
  #searxng: ""
  ## MCP servers, each with `name` and `command` or `url`; optionally `local`, `env`, `token_env`, `when`.
  #servers: []

desktop:
  ## A desktop task stops after this many commands.
  #max_steps: 30
  ## It also stops after this long. Waiting for your answers does not count.
  #max_seconds: 900.0
  ## Seconds to wait for a thing to appear on screen.
  #patience: 5.0
  ## The monitor to look at, counted from 1; 0 is all of them.
  #monitor: 0
  ## Tesseract's languages for text on screen, such as eng+deu.
  #ocr_language: "eng"
  ## How many tasks' traces, with their pictures, to keep.
  #traces: 20
  ## The Whisper model for `listen`: a Hugging Face name, or a folder that holds one.
  #speech_model: "openai/whisper-base"
  ## The spoken language, such as en or de; empty detects it each time.
  #speech_language: ""
  ## Seconds of quiet that end an utterance.
  #pause: 0.8
