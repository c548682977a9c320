const words = (list: string): string[] => list.trim().split(/\s+/);

/** Forms that no suffix stemmer can reach, as `base:form,form`. Those with a common other meaning are left out. */
export const IRREGULAR_FORMS: ReadonlyMap<string, string> = new Map(
  words(`
    arise:arose,arisen awake:awoke,awoken beat:beaten become:became begin:began,begun bend:bent bite:bitten
    bleed:bled blow:blew,blown break:broke,broken breed:bred bring:brought build:built burn:burnt buy:bought
    catch:caught choose:chose,chosen come:came creep:crept deal:dealt dig:dug draw:drew,drawn dream:dreamt
    drink:drank,drunk drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found
    flee:fled fly:flew,flown forbid:forbade,forbidden forget:forgot,forgotten forgive:forgave,forgiven
    freeze:froze,frozen get:got,gotten give:gave,given going:went,gone,goes grow:grew,grown hang:hung hear:heard
    hide:hid,hidden hold:held keep:kept know:knew,known lay:laid lead:led learn:learnt leave:left lend:lent lose:lost
    make:made mean:meant meet:met mistake:mistook,mistaken overcome:overcame pay:paid rebuild:rebuilt ride:rode,ridden
    ring:rang,rung rise:risen run:ran say:said see:saw,seen seek:sought sell:sold send:sent shake:shook,shaken
    shoot:shot show:shown shrink:shrank,shrunk sing:sang,sung sink:sank,sunk sit:sat sleep:slept slide:slid
    speak:spoke,spoken spend:spent spin:spun stand:stood steal:stole,stolen stick:stuck strike:struck swear:swore,sworn
    sweep:swept swim:swam,swum swing:swung take:took,taken teach:taught tear:tore,torn tell:told think:thought
    throw:threw,thrown undergo:underwent,undergone understand:understood wake:woke,woken wear:wore,worn weep:wept
    win:won withdraw:withdrew,withdrawn write:wrote,written
    child:children foot:feet goose:geese half:halves knife:knives man:men mouse:mice person:people shelf:shelves
    tooth:teeth wife:wives wolf:wolves woman:women
  `).flatMap((entry) => {
    const [base = "", forms = ""] = entry.split(":");
    return forms.split(",").map((form) => [form, base] as const);
  }),
);

/** The article that the library's list lacks, and what an apostrophe leaves of a contraction. */
export const EXTRA_FUNCTION_WORDS: string[] = words(
  "a s t d m ll re ve isn aren wasn weren hasn hadn doesn didn wouldn shouldn couldn mustn whose",
);

/** Function words that, with a capital inside a sentence, are a name or a month. */
export const NAMES_LIKE_FUNCTION_WORDS: RegExp = /(?<=[\p{L}\p{N},] )(?:Will|May)\b/gu;

/** Words that frame a question more than they say what it is about. */
export const FILLER_WORDS: ReadonlySet<string> = new Set(
  words("kind kinds type types sort sorts thing things way ways many much likely often usually"),
);

/** Words that ask what was said or done, and name no subject. */
export const RECAP_WORDS: ReadonlySet<string> = new Set(
  words(`
    talk talked talking discuss discussed discussing discussion speak spoke spoken chat chatted chatting say said
    saying tell told telling ask asked asking mention mentioned happen happened happening go going went cover covered
    work worked working come came bring brought conversation conversations topic topics thing things anything
    everything something remind remember recall recap summary summarise summarize give show list please can could
    will whats us earlier back just hi hello hey ok okay
  `),
);

export const MONTHS: string[] = words(
  "january february march april may june july august september october november december",
);

/** Words that place an event in time. */
export const TIME_WORDS: ReadonlySet<string> = new Set([
  ...MONTHS.filter((month) => month !== "may"),
  ...words(`
    monday tuesday wednesday thursday friday saturday sunday yesterday today tonight tomorrow ago last next recently
    week weeks weekend weekends month months year years
  `),
]);
