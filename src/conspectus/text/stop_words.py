"""Function words, for each language."""

from functools import cache

from conspectus.text.folding import fold

# The stopwords-iso list for English holds topics such as "computer" and "bill", and it has no
# lists for the other four.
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
