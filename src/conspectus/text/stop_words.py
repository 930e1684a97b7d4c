"""Function words, for each language."""

from functools import cache

from conspectus.text.folding import fold

# For some languages stopwords-iso has no list, and for others its lists hold topics, such as
# "computer", "trabajo" and "война".
_OWN = {
    "en": """
        a about above across after afterwards again against ago all almost along already also
        although always am among amongst an and another any anybody anyhow anyone anything anyway
        anywhere are aren't arent around as at be became because become becomes been before behind
        being below beside besides between beyond both but by can can't cannot cant could couldn't
        despite did didn't didnt do does doesn't doesnt doing don't done dont down during e.g. each
        eg either else elsewhere enough etc even ever every everybody everyone everything everywhere
        few for from further furthermore had hadn't has hasn't have haven't havent having he he'd
        he'll he's hence her here here's hers herself him himself his how however i i'd i'll i'm
        i've i.e. ie if im in indeed inside instead into is isn't isnt it it'll it's its itself ive
        just least less let let's many may maybe me meanwhile might more moreover most mostly much
        must my myself namely neither never nevertheless no nobody none nor not nothing now nowhere
        of off often on once one ones only onto or other others otherwise ought our ours ourselves
        out over own per perhaps please quite rather really same several shall she she'd she'll
        she's should shouldn't since so some somebody somehow someone something sometimes somewhat
        somewhere still such than that that's the their theirs them themselves then there there's
        thereby therefore these they they'd they'll they're they've this those though through
        throughout thus to too toward towards under unless until up upon us very via vs was wasn't
        we we'd we'll we're we've were weren't what what's whatever when whenever where where's
        whereas whereby wherein wherever whether which while whilst who who's whoever whom whose why
        will with within without won't wont would wouldn't yes yet you you'd you'll you're you've
        your yours yourself yourselves
    """,
    "de": """
        ab aber alle allem allen aller allerdings alles als also am an andere anderem anderen
        anderer anderes auch auf aus außer außerdem bei beide beiden beim bereits bevor bin bis
        bisher bist bzw da dabei dadurch dafür dagegen daher damit danach dann daran darauf daraus
        darf darin darüber darum das dass davon dazu dein deine dem den denen denn dennoch der deren
        derzeit des deshalb dessen dich die dies diese diesem diesen dieser dieses dir doch dort du
        durch dürfen eben eher ein eine einem einen einer eines einige einigen einmal er erst es
        etwa etwas euch euer fast für ganz gar gegen gegenüber gewesen geworden gibt hab habe haben
        hast hat hatte hatten hätte hier hin hinter ich ihm ihn ihnen ihr ihre ihrem ihren ihrer
        ihres im immer in indem ins ist ja je jede jedem jeden jeder jedes jedoch jene jetzt kann
        kaum kein keine keinem keinen keiner können könnte konnte konnten laut mal man manche mehr
        mein meine meinem meinen meiner mich mir mit muss müssen musste nach nachdem neben nein
        nicht nichts nie noch nun nur ob obwohl oder oft ohne schon sehr sei seien sein seine seinem
        seinen seiner seines seit selbst sich sie sind so sogar solche soll sollen sollte sollten
        sondern sonst sowie trotz über um und uns unser unsere unserem unseren unserer unter viel
        viele vielen vom von vor während wann war waren wäre warum was wegen weil weiter weitere
        welche welchem welchen welcher welches wem wen wenig weniger wenn wer werde werden wie
        wieder will wir wird wo wohl wollen wollte worden wurde wurden würde würden zu zudem zum zur
        zwar zwischen
    """,
    "es": """
        a además al algo algún alguna algunas alguno algunos allí ante antes aquel aquella aquí así
        aún aunque bajo cada casi como con contra cual cuales cualquier cuando cuanto de debe del
        desde después donde dos durante e el ella ellas ello ellos en entonces entre era eran eres
        es esa esas ese eso esos esta estaba estaban estamos están estar estas este esto estos estoy
        fue fueron ha haber había habían hace hacia han has hasta hay he hemos hubo la las le les lo
        los luego más me mi mientras mis misma mismo mucha muchas mucho muchos muy nada nadie ni
        ningún ninguna no nos nosotros nuestra nuestras nuestro nuestros nunca o os otra otras otro
        otros para pero poco por porque puede pueden puedo pues que quien quienes se sea según ser
        será sería si sido siempre siendo sin sino sobre solo somos son soy su sus tal también
        tampoco tan tanto te tener tengo ti tiene tienen toda todas todavía todo todos tras tu tus u
        un una unas uno unos usted ustedes y ya yo
    """,
    "fr": """
        a afin ai ainsi alors après as au aucun aucune aujourd'hui auquel aura aurait aussi autre
        autres aux avaient avais avait avant avec avez avoir avons ayant beaucoup bien c ça car ce
        ceci cela celle celles celui cependant certains ces cet cette ceux chaque chez comme comment
        contre d dans de déjà depuis des dès doit donc dont du elle elles en encore entre es est et
        étaient étais était étant été êtes être eu eux fait faut fut ici il ils j je jamais jusqu'à
        l la laquelle le lequel les lesquels leur leurs lors lorsque lui m ma mais me même mes moi
        moins mon n ne ni non nos notre nous on ont ou par parce parmi pas pendant peu peut peuvent
        peux plus plusieurs pour pourquoi puis qu quand que quel quelle quelles quelque quelques
        quels qui quoi rien s sa sans se selon sera serait ses si soit sommes son sont sous souvent
        suis sur t ta tant te tel telle tes toi ton toujours tous tout toute toutes très trop tu un
        une vers voici vos votre vous y
    """,
    "it": """
        a abbiamo ad agli ai al alcune alcuni alla alle allo allora altra altre altri altro anche
        ancora avere aveva avevano che chi ci ciò coi col come con contro cosa così cui da dagli dai
        dal dalla dalle dallo degli dei del della delle dello deve di dopo dove due durante e ecco
        ed egli era erano essere fa fino fra fu già gli ha hai hanno ho i il in invece io la le lei
        li lo loro lui ma mai me meno mentre mi mia mie miei mio molti molto ne negli nei nel nella
        nelle nello noi non nostra nostri nostro o ogni oltre oppure ora per perché però più poco
        poi posso può qua qualche quale quali quando quanto quasi quel quella quelle quelli quello
        questa queste questi questo qui quindi sarà sarebbe se sei sempre senza si sia siamo solo
        sono sopra sotto sta stata stati su sua sue sugli sui sul sulla sulle sullo suo suoi tanto
        te ti tra tu tua tuo tutta tutte tutti tutto un una uno verso vi viene voi vostro
    """,
    "nl": """
        aan al alle alleen alles als altijd ander andere ben bij binnen daar daarna daarom dan dat
        de deze die dit doen doet door dus echter een eens elk elke en er geen geweest had hadden
        heb hebben hebt heeft hem hen het hier hij hoe hun iemand iets ik in is ja je jij jou jouw
        jullie kan kon kunnen kunt maar mag me meer men met mij mijn moet moeten na naar nee niet
        niets nog nooit nu of om omdat onder ons onze ook op over reeds sinds te tegen terwijl
        tijdens toch toen tot tussen u uit uw van vanaf veel via volgens voor waar waarom wanneer
        want waren was wat we weer wel welke werd werden wie wij wil willen worden wordt zal ze zeer
        zelf zich zij zijn zo zoals zonder zou zouden zullen
    """,
    "pt": """
        a agora ainda além algo algum alguma algumas alguns antes ao aos apenas após aquela aquele
        aqui aquilo as assim até cada com como contra da das de dela dele deles depois desde dessa
        desse desta deste deve do dos durante e ela elas ele eles em embora enquanto então entre era
        eram essa essas esse esses esta estamos estão estar estas estava este estes estou eu foi
        foram fosse há havia isso isto já lhe lhes mais mas me menos mesma mesmo meu meus minha
        minhas muita muitas muito muitos na nada não nas nem nenhum nessa nesse nesta neste no nos
        nossa nossas nosso nossos num numa nunca o onde os ou outra outras outro outros para pela
        pelas pelo pelos pode podem pois por porém porque posso pouco quais qual qualquer quando
        quanto que quem são se seja sem sempre sendo ser será seria seu seus sido só sob sobre somos
        sou sua suas tal também tão te tem temos tenho ter teu teve tinha toda todas todo todos tu
        tua tudo um uma umas uns você vocês
    """,
    "ru": """
        а без более будем будет будто будут бы был была были было быть в вам вас ваш ваша ведь весь
        во вот все всегда всего всем всех всю вы где да даже для до его ее ей ему если есть еще ж же
        за зачем здесь и из или им именно их к каждый как какая какие какой когда которая которого
        которой которые который которых кроме кто куда ли либо лишь между меня мне много могу могут
        мое может можно мои мой моя мы на над надо нам нас наш наша наши не него нее ней нельзя нет
        ни никогда ним них ничего но ну нужно о об однако около он она они оно от очень перед по под
        пока после потом потому почему почти поэтому при про с сам свое своего своей свои своих свой
        свою себе себя сейчас со среди так такая также такие такой там тебе тебя тем теперь то тогда
        того тоже только том тот тут ты у уже хотя чего чем через что чтобы эта эти этим этих это
        этого этой этом этот эту я является
    """,
    "uk": """
        а або але б без би більш був буде будуть була були було бути в вам вас ваш вже ви від він
        вона вони воно все всі де для до дуже є ж же з за завжди зараз зі і із її їй їм їх й його
        йому коли котрий крім куди лише мене мені ми мій між мого може можна можу моя на навіть над
        нам нас наш не немає неї нею них ні нього о однак от перед під після по поки при про проте
        саме свій свого своє своєї свої своїх свою себе серед та так також такий там те тебе теж ти
        тих тільки то тобто того тоді той тому треба тут у усі хоча хто це цей цих ці цієї цього
        цьому цю ця через чи чому ще що щоб щодо я як яка яке який яких які якщо
    """,
    "ne": """
        र छ छन् हो थियो थिए पनि यो त्यो यस उक्त एक को का की मा ले लाई बाट लागि तथा वा तर भने भएको
        गरेको गर्न
        गर्ने हुने रहेको छैन नै म हामी उनी उनले आफ्नो सबै केही अब के कुनै साथै अनुसार भन्ने गरी
    """,
    "sr": """
        а али би био била било ће да до где и из или има је јер још као код када која које који ли
        између на над не него није о од око он она они ово па по после пре при са само се су све
        та тај то у уз већ за због што шта ali bi bio bila bilo će da do gde iz ili ima je jer još
        kao kod kada koja koje koji li između na nad ne nego nije od oko on ona oni ovo pa po posle
        pre pri sa samo se su sve ta taj to uz već za zbog što šta
    """,
    "ta": """
        ஒரு மற்றும் இந்த அந்த இது அது என்று என என்ற என்பது உள்ள உள்ளது ஆகும் ஆனால் அல்லது மேலும் பல சில
        அவர் அவர்கள் நான் நாம் தனது இல்லை வேண்டும் போது பின்னர் முதல் வரை மிகவும் இருந்து கொண்டு பற்றி போன்ற
    """,
    "yi": """
        און דער די דאס דאָס דעם אין פון פֿון מיט צו איז זענען זיינען האט האָט האבן ניט נישט אויף
        פאר פֿאַר ער זי
        עס זיי איך מיר אז אַז ווי וואס וואָס אויך אבער אָבער אדער ביי זיך געווען אן אַן
    """,
}

# Capitals make names of these.
ACRONYMS = frozenset({"US", "U.S.", "IT", "WHO"})


@cache
def stop_words(language: str) -> frozenset[str]:
    """Folded, as `words.bare` gives them."""
    if language in _OWN:
        listed = _OWN[language]
    else:
        import stopwordsiso

        listed = " ".join(word for word in stopwordsiso.stopwords(language) if " " not in word)
    return frozenset(fold(listed).replace(".", "").split())
