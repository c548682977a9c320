import { stopwords } from "@orama/stopwords/english";
import { stem } from "porter2";
import {
  basesOf,
  CAPITAL_IN_SENTENCE,
  type DateWords,
  EITHER_FIRST,
  glossaryOf,
  type Rules,
  wordSet,
  words,
} from "./rules.js";

/** Forms that no suffix stemmer can reach. Those with a common other meaning are left out. */
const IRREGULAR = basesOf(`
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
`);

/** The article that the library's list lacks, and what an apostrophe leaves of a contraction. */
const MORE_FUNCTION_WORDS = words(
  "a s t d m ll re ve isn aren wasn weren hasn hadn doesn didn wouldn shouldn couldn mustn whose",
);

/** Function words that, with a capital inside a sentence, are a name or a month. */
export const NAMES_LIKE_FUNCTION_WORDS: RegExp = /(?<=[\p{L}\p{N},] )(?:Will|May)\b/gu;

const DATES: DateWords = {
  idioms: [
    ...EITHER_FIRST,
    [/\bthis (?:morning|afternoon|evening)\b/g, "TODAY"],
    [/\b(jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\./g, "$1"],
    [/ the (?=\d\d?(?:st|nd|rd|th)\b)/g, " "],
  ],
  glossary: glossaryOf(`
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday
    yesterday today tonight tomorrow night day days weekend week weeks month months year years
    last past this next ago before after the of in:in,during,since,early,late,mid st nd rd th
    a an one two three four five six seven eight nine ten
  `),
};

export const english: Rules = {
  stem: (word) => stem(IRREGULAR.get(word) ?? word),
  functionWords: [...stopwords, ...MORE_FUNCTION_WORDS],
  everydayWords: words("yes please thanks thank hello sorry yesterday today tomorrow"),
  cues: {
    fillers: wordSet("kind kinds type types sort sorts thing things way ways many much likely often usually"),
    recap: wordSet(`
      talk talked talking discuss discussed discussing discussion speak spoke spoken chat chatted chatting say said
      saying tell told telling ask asked asking mention mentioned happen happened happening go going went cover covered
      work worked working come came bring brought conversation conversations topic topics thing things anything
      everything something remind remember recall recap summary summarise summarize give show list please can could
      will whats us earlier back just hi hello hey ok okay plan plans planned schedule scheduled agenda appointment
      appointments coming got need
    `),
    timeWords: wordSet(`
      january february march april june july august september october november december
      monday tuesday wednesday thursday friday saturday sunday yesterday today tonight tomorrow ago last next recently
      week weeks weekend weekends month months year years
    `),
    subjects: wordSet("i we"),
    self: wordSet("i we me my mine us our"),
    listener: wordSet("you your"),
    pastWord: new RegExp(`^(?:${[...IRREGULAR.keys()].join("|")}|just|recently|ve|had|was|were)$|(?<!e)ed$`),
    name: CAPITAL_IN_SENTENCE,
    wantsTime:
      /^\W*(?:(?:since |until )?when|how long)\b|\b(?:what|which) (?:year|month|week|date|day|time)\b/,
    wantsName:
      /^\W*(?:who|whom|where)\b|\b(?:what|which) (?:\w+ )?(?:city|cities|town|towns|country|countries|state|states|place|places|company|companies|title|titles)\b|\b(?:name[sd]?|called)\b/,
    assistantsWords:
      /\b(?:did|didn['’]?t|have|had|were) you\b|\byou(?:['’]ve| had| have)? (?:\w+[^e\W]ed|said|told|gave|wrote|sent|made)\b|\byour (?:\w+ )?(?:advice|answer|suggestion|recommendation|idea)/,
    lastTime:
      /\b(?:last|previous|latest|most recent) (?:time|chat|conversation|session|call)\b|\b(?:leave|left) off\b/,
    dates: DATES,
    statements: {
      change: `now, nowadays, these days, no longer, anymore, any more, instead, after all, actually, from here on,
        going forward, in future, as of, from today, starting, since, finally, officially, for good, new, old, switch,
        switched, switching, change, changed, move, moved, moving, replaced, update, updated, upgrade, upgraded,
        downgrade, downgraded, renamed, migrated, rescheduled, postponed, pushed, raised, increased, lowered, reduced,
        drop, dropped, bump, cancelled, canceled, stop, stopped, quit, gave up, given up, left, sold, retired, took over,
        taken over, started, joined, make it, make that, correction, turns out, up to, down to`,
      lasting: `i am, i m, im, we are, we re, i have a, i have an, we have a, i ve got a, my name, call me, i live, we live,
        i work, i run, i own, i drive, i use, we use, i take, i study, i speak, i prefer, we prefer, i d rather, i like,
        i love, i hate, i dislike, i avoid, i don t eat, always, never, usually, every, only, favourite, favorite,
        allergic, born, birthday, is called, is my, is our, remember, keep in mind`,
      passing: `help, problem, issue, error, broken, failed, not working, doesn t work, won t, trying, wondering,
        just this, this once, this time, one off, maybe, might, i m not sure, i m sorry, i m here, i m back`,
      confirms: `done, updated, changed, switched, moved, saved, noted, recorded, corrected, added, set, all set, booked,
        replaced, removed, will do, understood, got it, now, from today, going forward, congratulations, congrats`,
      opensQuestion: `what, whats, when do, when is, when was, when did, when will, when can, where, wheres, who, whos, why,
        how, hows, which, is, are, does, do i, do you, do we, do they, did i, did you, did we, can i, can you, can we,
        can it, could, should i, should we, would, will it, will you, will i, have i, have you, was it, am i, any`,
      denies: "no, nope, actually, wrong, not quite, that s wrong, thats wrong, that s not, thats not",
      connectives: "and, but, so, also",
      pointers: "it, its, that, this, those, these, they, them, there, then, he, she, him, her, one, ones",
      courtesies: "a, an, the, please, pls, hi, hello, hey, thanks, ok, okay, noted, um, oh",
      assent: `yes, yeah, yep, sure, thank, you, very, much, cheers, great, perfect, good, fine, nice, cool, lovely,
        brilliant, awesome, got, it, that, thats, s, all, understood, saved, bye, goodbye, welcome, re, sounds, exactly,
        really, again, more, else, tell, me`,
      calendar: `january, february, march, april, of may, in may, june, july, august, september, october, november,
        december, monday, tuesday, wednesday, thursday, friday, saturday, sunday, mondays, tuesdays, wednesdays,
        thursdays, fridays, saturdays, sundays`,
      street: `street, st, road, rd, avenue, ave, lane, drive, close, square, court, terrace, crescent, boulevard, place,
        way, yard, flat, apartment, apt, unit, suite, address`,
      card: "card, visa, mastercard, amex, ending, ends in, iban, sort code, account number",
      asksFor: {
        email: "email, e mail, mail",
        phone: "phone, mobile, cell, telephone, number",
        card: "card, payment method, iban, bank account",
        address: "address, live, deliver, delivery, ship, shipping, located",
        url: "url, link, website, site, domain, host",
        money: "how much, cost, costs, price, pay, budget, fee, rent, salary, amount",
        date: "when, date, day, deadline, due",
        time: "when, what time",
        code: "number, id, code, reference",
      },
    },
  },
};
