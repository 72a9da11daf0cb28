"""The English words that say where a name ends and what it names."""

from explorer.lang.en import words
from explorer.lang.word_lists import by_word, listed

LEGAL_FORMS = words.LEGAL_FORMS

HEADS = by_word(
    organization="""Academy Administration Agency Airlines Airways Alliance Analytics Army Assembly Associates
    Association Athletic Audit Authority Automotive Band Bank Battalion Board Brewery Brigade Broadcasting Bros.
    Brothers Bureau Cabinet Capital Center Centre Chamber Chemicals Choir Church Clinic Club Coalition College Command
    Commission Committee Communications Company Confederation Conference Congress Conservatory Consortium Consulting
    Cooperative Corporation Corps Council Court Department Directorate Division Dynamics Electric Electronics Embassy
    Energy Engineering Enterprises Entertainment Exchange F.C. FC Faculty Federation Films Finance Financial Fleet Foods
    Force Forces Foundation Front Fund Gazette Government Group Guard Guild Herald Holding Holdings Hospital House
    Industries Infantry Institute Institution Instruments Insurance International Investments Journal Laboratories
    Laboratory Labs League Legion Legislature Library Lines Logistics Management Manufacturing Media Mining Ministry
    Motors Movement Nations Navy Network Networks News Office Oil Optics Orchestra Organisation Organization Parliament
    Partners Partnership Party Petroleum Pharma Pharmaceuticals Philharmonic Pictures Police Polytechnic Post Press
    Productions Properties Publishers Publishing Quartet Radio Railroad Railway Railways Recordings Records Regiment
    Research Resources Robotics Rovers School Secretariat Securities Seminary Senate Service Services Shipping Society
    Software Solutions Sons Squadron Steel Studio Studios Syndicate Systems Team Technologies Telecom Television Times
    Trading Tribunal Tribune Trust TV Union Unit United University Ventures Wanderers Works""",
    location="""Abbey Airport Alps Autobahn Belt Crater Diocese Harbours Lagoon Mansion Marsh Peaks Provinces Regions
    Counties Rivers Sound Waterfall Wilderness Archipelago Area Arena Avenue Basin Bay Beach Borough Boulevard Bridge
    Building Canal Canton Canyon Cape Castle Cathedral Cemetery Channel Chapel City Coast Colony County Creek Dam Delta
    Desert District Duchy Emirate Empire Falls Forest Fort Gallery Garden Gardens Glacier Governorate Gulf Harbor
    Harbour Heights Highlands Highway Hill Hills Hotel Island Islands Isle Isles Kingdom Lake Lakes Mall Monastery
    Mosque Drive Blvd Terrace Lane Way Mount Mountain Mountains Municipality Museum Oblast Ocean Palace Parish Park
    Parkway Pass Peak Peninsula Plain Plains Plateau Plaza Point Port Prefecture Principality Province Range Region
    Republic Reserve Reservoir Ridge River Road Route Sea Shire Springs Square Stadium State States Station Strait
    Street Temple Territories Territory Theater Theatre Tower Town Township Trail Tunnel Valley Village Voivodeship""",
    event="""Battle Bowl Campaign Championship Championships Classic Conflict Contest Convention Crisis Crusade Cup Day
    Election Expedition Expo Festival Final Finals Games Marathon Massacre Offensive Olympics Open Paralympics Prix
    Rebellion Revolt Revolution Series Siege Summit Tour Tournament Trophy Uprising War Wars""",
    work="""Act Agreement Anthology Book Chronicles Concerto Constitution Declaration Dictionary Directive Encyclopedia
    Guide Handbook Magazine Manual Regulation Report Show Song Story Symphony Treaty""",
    concept="""Age Ages API Award Awards Chart Cross Dynasty Era Fame Index Language Law Medal Method Model Order Plan
    Policy Principle Prize Process Program Programme Project Protocol Standard System Test Theorem Theory""",
)
"""The last word of a name, or the one before its "of"."""

SURNAME_HEADS = listed(
    "Marsh Hill Hills Park Church Lake House Day Cross Law Temple Bay Forest Castle Street Post Story Lane Way"
)
OPENERS = by_word(
    location="""Cape Fort Ft. Gulf Interstate Isle Lake Mount Mt. Port River Route San Santa São North South East West
    Northern Southern Eastern Western Upper Lower Greater""",
    organization="FC Banco Banque Club Radio Universidad Université Universität Instituto Institut École Société Air",
    event="Operation Hurricane Typhoon",
    product="HMS USS SS RMS",
)
TAKES_FOR = listed("""Agency Alliance Association Award Bureau Center Centre Commission Committee Council Department
    Foundation Fund Institute Ministry Movement Office Organisation Organization Party Prize School Society Union""")

JOBS = listed("""Ambassador Archbishop Archduke Archduchess Attorney CEO CFO COO CTO Capt. Chairman Chairwoman
    Chancellor Col. Colonel Commissioner Congressman Congresswoman Countess Dame Director Dowager Dr Dr. Duchess Emperor
    Empress Engineer Founder Gen. Gov. Governor Lieutenant Lt. Manager Margrave Mayor Minister Mr Mr. Mrs Mrs. Ms Ms.
    Officer Premier President Prof Prof. Professor Rep. Representative Rev. Reverend Secretary Sen. Senator Sergeant
    Sgt. Sir MP MEP MSP Councillor Inspector Spokesman Spokeswoman Treasurer Tsar Viscount""")
RANKS = listed("""Admiral Baron Baroness Bishop Brigadier Captain Cardinal Chair Chief Coach Commander Count Dean Doctor
    Duke Earl Executive Father General Head Imam Judge Justice King Lady Leader Lord Madame Major Marquess Marquis
    Marshal Member Miss Partner Pope Prince Princess Queen Rabbi Sheikh Sister Speaker Sultan""")
"""Titles that are also surnames or parts of other names, so they count only at the start of one."""

JOB_MODIFIERS = listed("""Acting Assistant Associate Chief Crown Defence Defense Deputy Executive Field Finance
    Financial First Foreign Former General Grand Holy Home Interior Managing Marketing Operating Prime Principal Lead
    Staff Software Product Project Rear Sales Senior Technical Technology Vice""")
EPITHETS = listed("Great Elder Younger Bold Fair Good Wise Terrible Conqueror Confessor Pious Bald Young Old Red Black")
MONTHS = listed("""January February March April May June July August September October November December Jan. Feb. Aug.
    Sept. Oct. Nov. Dec. Feb Apr Aug Sep Sept Oct Nov Dec Monday Tuesday Wednesday Thursday Friday Saturday Sunday""")

NEVER_ALONE = listed("""AD BC BCE CE AM PM OK TV CD DVD EP LP DJ MP PhD Ph.D. M.D. Esq BA MA B.A. M.A. MBA USD EUR GBP
    RUB CNY Q1 Q2 Q3 Q4 KB kB MB GB TB GHz MHz kW MW ID TL DR FY TODO TBD N/A St. Jr. Sr. No. Fig. Vol. Figure Table
    Chapter Section Page Step Part Appendix Article Note North South East West Northern Southern Eastern Western Central
    Christmas Internet God Christians Catholic Catholics Protestant Jewish Jews Muslim Muslims Islamic Hindu Buddhist
    Orthodox Anglican Lutheran Methodist Baptist Roman Roman_Catholic Latin Arabic Arab Hebrew Hindi Tamil Telugu
    Malayalam Bengali Urdu Sanskrit Persian Cantonese Mandarin Celtic Slavic Germanic Nordic Gothic Baroque Victorian
    Byzantine Ottoman Nazi Communist Socialist Democrat Democrats Democratic Republican Republicans Conservative Liberal
    Olympic Allied Hispanic Native_American African-American African_American Latin_American North_American
    South_American Asian African European""")

_NATIONS = """Afghan:Afghanistan Albanian:Albania Algerian:Algeria American:United_States Argentine:Argentina
    Argentinian:Argentina Armenian:Armenia Australian:Australia Austrian:Austria Azerbaijani:Azerbaijan
    Bangladeshi:Bangladesh Belarusian:Belarus Belgian:Belgium Bolivian:Bolivia Bosnian:Bosnia_and_Herzegovina
    Brazilian:Brazil British:United_Kingdom Bulgarian:Bulgaria Burmese:Myanmar Cambodian:Cambodia Canadian:Canada
    Chilean:Chile Chinese:China Colombian:Colombia Croatian:Croatia Cuban:Cuba Cypriot:Cyprus Czech:Czech_Republic
    Danish:Denmark Dutch:Netherlands Ecuadorian:Ecuador Egyptian:Egypt Emirati:United_Arab_Emirates English:England
    Estonian:Estonia Ethiopian:Ethiopia Filipino:Philippines Finnish:Finland French:France Georgian:Georgia
    German:Germany Ghanaian:Ghana Greek:Greece Haitian:Haiti Hungarian:Hungary Icelandic:Iceland Indian:India
    Indonesian:Indonesia Iranian:Iran Iraqi:Iraq Irish:Ireland Israeli:Israel Italian:Italy Jamaican:Jamaica
    Japanese:Japan Jordanian:Jordan Kazakh:Kazakhstan Kenyan:Kenya Korean:Korea Kuwaiti:Kuwait Latvian:Latvia
    Lebanese:Lebanon Libyan:Libya Lithuanian:Lithuania Macedonian:North_Macedonia Malaysian:Malaysia Maltese:Malta
    Mexican:Mexico Moldovan:Moldova Mongolian:Mongolia Moroccan:Morocco Nepalese:Nepal Nigerian:Nigeria
    North_Korean:North_Korea Norwegian:Norway Pakistani:Pakistan Palestinian:Palestine Peruvian:Peru
    Philippine:Philippines Polish:Poland Portuguese:Portugal Prussian:Prussia Puerto_Rican:Puerto_Rico Qatari:Qatar
    Romanian:Romania Russian:Russia Saudi:Saudi_Arabia Scottish:Scotland Serbian:Serbia Singaporean:Singapore
    Slovak:Slovakia Slovenian:Slovenia Somali:Somalia South_African:South_Africa South_Korean:South_Korea
    Soviet:Soviet_Union Spanish:Spain Sri_Lankan:Sri_Lanka Sudanese:Sudan Swedish:Sweden Swiss:Switzerland Syrian:Syria
    Taiwanese:Taiwan Tanzanian:Tanzania Thai:Thailand Tunisian:Tunisia Turkish:Turkey Ugandan:Uganda Ukrainian:Ukraine
    Uruguayan:Uruguay Uzbek:Uzbekistan Venezuelan:Venezuela Vietnamese:Vietnam Welsh:Wales Yugoslav:Yugoslavia
    Zimbabwean:Zimbabwe"""
NATIONS = {adjective: country for adjective, _, country in (entry.partition(":") for entry in listed(_NATIONS))}
COUNTRIES = {
    **dict.fromkeys(listed("US U.S. USA U.S.A. United_States_of_America"), "United States"),
    **dict.fromkeys(listed("UK U.K."), "United Kingdom"),
    **dict.fromkeys(listed("USSR"), "Soviet Union"),
    **dict.fromkeys(listed("UAE"), "United Arab Emirates"),
}
"""Short forms, by the name that they stand for."""

REGIONS = frozenset(NATIONS.values()) | listed("""Africa America Americas Anatolia Antarctica Arctic Asia Atlantic
    Balkans Baltic Bavaria Bengal Bohemia Britain Brittany Burgundy Burma Caribbean Catalonia Caucasus Ceylon Congo
    Crimea Czechoslovakia D.C. Earth Eurasia Europe Flanders Great_Britain Himalayas Holland Kashmir Latin_America
    Mediterranean Middle_East Midwest New_England Normandy Northern_Ireland Oceania Pacific Persia Sahara Saxony
    Washington Washington,_D.C. New_York Victoria Scandinavia Siberia Sicily Silesia Southeast_Asia Tibet Transylvania
    Tuscany Yorkshire""")

WELL_KNOWN = by_word(
    organization="""ABC Adobe Airbus Alibaba Alphabet Amazon AMD Apple AT&T Baidu Barclays BASF BBC Bloomberg BMW Boeing
    Bosch BP CBS Chevron CIA Cisco Citigroup CNN Coca-Cola Deloitte Disney EMI ESPN EU ExxonMobil Facebook FBI FDA FIFA
    Gazprom Glencore Goldman_Sachs Google HBO Honda HSBC Huawei Hyundai IBM IEEE IKEA IMF Intel Interpol ISO JPMorgan
    KGB KPMG Lenovo Lukoil Maersk McKinsey Meta MGM Microsoft MIT Morgan_Stanley Mozilla MTV NASA Nasdaq NATO NBA NBC
    Nestlé Netflix NFL NHL Nike Nintendo Nissan Nokia Nvidia OECD OPEC OpenAI Oracle PayPal Pentagon Pfizer Philips PwC
    RAF Renault Reuters Rosneft Samsung SAP Sberbank SEC Sega Siemens Sony SpaceX Tencent Tesla Toyota Twitter Uber UBS
    UEFA UN UNESCO Unilever Vodafone Volkswagen Volvo Walmart WHO WTO Xiaomi Yahoo Yandex""",
    product="""Android Angular Ansible AWS Azure C# C++ Chrome Django Docker Elasticsearch Excel Firefox Flask Git
    GitHub GitLab Grafana iOS iPad iPhone Java JavaScript Jenkins Jira Kafka Kotlin Kubernetes Linux macOS MongoDB MySQL
    Nginx Node.js PHP PlayStation PostgreSQL Postman Python React Redis Rust Safari Selenium Slack SQLite Terraform
    TypeScript Ubuntu Unix Windows Xbox YouTube""",
)

NOUNS = by_word(
    person="""accountant activist actor actress adviser advisor ambassador analyst archbishop architect artist
    astronomer athlete attorney auditor aunt author banker billionaire bishop boss boxer brother businessman
    businesswoman candidate captain ceo cfo chair chairman chairwoman chancellor chemist chief cinematographer
    co-founder coach cofounder colleague commander composer conductor consultant coo count countess cousin cricketer
    critic cto cyclist cartoonist dealer representative dancer daughter designer diplomat director doctor drummer
    duchess duke earl economist editor emperor employee empress engineer entrepreneur executive father filmmaker
    footballer founder friend general girlfriend governor granddaughter grandfather grandmother grandson guitarist heir
    historian husband inventor journalist judge king lawyer leader lecturer lyricist man manager mathematician mayor
    minister monarch mother musician nephew niece nobleman noblewoman novelist officer owner partner painter philosopher
    photographer physician physicist pianist player playwright poet politician presenter president priest prince
    princess producer professor programmer queen rapper reporter researcher ruler scholar scientist screenwriter
    sculptor secretary senator singer singer-songwriter sister soldier son songwriter spokesman spokesperson spokeswoman
    statesman student teacher tester treasurer uncle vocalist widow wife woman writer""",
    organization="""academy affiliate agency airline alliance association band bank broadcaster business carrier chain
    charity club coalition college committee company conglomerate consortium contractor cooperative corporation council
    distributor duo enterprise federation firm foundation fund giant group hospital institute institution insurer label
    league lender maker manufacturer ministry network newspaper nonprofit operator orchestra organisation organization
    party provider publisher regiment regulator retailer school society start-up startup studio subsidiary supplier team
    trio union university vendor venture""",
    location="""airport archipelago area bay borough bridge building canton capital castle cathedral city commune
    community continent country county creek district hamlet highway hill island kingdom lake locality mountain
    municipality museum neighborhood neighbourhood park parish peninsula place port prefecture province region republic
    reservoir river road settlement stadium state station stream street suburb territory town township tributary valley
    village volcano""",
    work="""album anime ballad biography book comedy documentary drama ep episode essay film journal magazine manga
    memoir miniseries movie musical novel novella opera painting play poem sequel series show single sitcom song
    soundtrack story thriller track""",
    event="battle ceremony championship competition conference contest election festival race summit tournament war",
    product="""aircraft app application browser car compiler console database device drug engine framework game library
    package phone platform plugin product rocket satellite server ship software spacecraft system tool vehicle""",
    concept="""algorithm award concept disease format genre genus language method protocol species standard technique
    term""",
)
"""What a common noun says of the name that it describes."""

BEFORE = by_word(
    person="married starring stars met told succeeded portrayed",
    organization="joined acquired sued",
    location="near throughout across",
    work="titled entitled",
)
AFTER = by_word(
    person="""et who whom said says born died married wrote graduated studied lives lived retired replied
    himself herself""",
    organization="acquired employs manufactures sells owns announced",
)
PLACE_ENDINGS = ("shire", "burg", "ville", "grad", "stan", "abad", "pur", "land", "sk", "borough", "mouth", "chester")

MODERN_NOUNS = listed("""admin analytics app async backend backlog bugfix captcha changelog chatbot checkbox checklist
    checkout codebase config cron dashboard dataset debugger deployment devops download dropdown embedding endpoint
    filename firewall frontend hashtag homepage hostname hotfix inbox latency lifecycle localhost login logout lookup
    metadata microservice middleware namespace navbar newsletter onboarding passcode password payload placeholder plugin
    popup postmortem preview query queue readme repo roadmap rollback rollout router runtime sandbox schema screenshot
    sidebar signup sitemap smartphone spam stakeholder subtotal template timeline timeout timestamp token toolbar
    tooltip tutorial upload uptime usability username validation webhook webinar website widget wiki workflow
    workspace""")
"""Everyday words that the large list, made in 1993, lacks."""

IMPERATIVES = listed("""Add Ask Call Check Click Contact Copy Download Email Enter Install Launch Note Open Press
    Restart Review Run See Select Set Start Tap Test Type Update Use Visit""")
"""These open an instruction, where the next capitalised word is a name of its own."""

VAGUE_NOUNS = listed("""amount couple day end euro dollar example fact hour kind lot matter member minute month one
    other others part people percent place pound reason rest second side sort thing way week year million billion""")
VAGUE_ADJECTIVES = listed("""able additional another available bad best better big certain current different early easy
    eighth empty entire few fifth final first following former fourth full further good great important large larger
    largest last late later latest less little long main major many more most much multiple necessary new next old older
    only other overall own particular possible previous recent right same second several short similar simple single
    small special specific such third total true various very whole wrong young younger""")
