import { stemmer } from "@orama/stemmers/german";
import { stopwords } from "@orama/stopwords/german";
import { basesOf, DAY_FIRST, type DateWords, glossaryOf, type Rules, wordSet, words } from "./rules.js";

const IRREGULAR = basesOf(`
  beginnen:begann,begonnen bleiben:blieb,geblieben bringen:brachte,gebracht denken:dachte,gedacht
  empfehlen:empfahl,empfiehlt,empfiehlst,empfohlen essen:isst,gegessen fahren:fuhr,gefahren finden:fand,gefunden
  fliegen:geflogen geben:gab,gibt,gegeben gehen:geht,ging,gegangen helfen:half,hilft,geholfen kommen:kam,gekommen
  lesen:liest,gelesen nehmen:nahm,nimmt,genommen schreiben:schrieb,geschrieben sehen:sah,sieht,gesehen
  sprechen:sprach,spricht,gesprochen treffen:traf,trifft,getroffen trinken:trank,getrunken
  umziehen:umgezogen,umzug unterschreiben:unterschrieb,unterschrieben uberweisen:uberwies,uberwiesen
  verlieren:verlor,verloren verschieben:verschob,verschoben ziehen:zog,gezogen
`);

/** The stemmer leaves the "t" of "wohnt" and "arbeitet", and the "ge" of "gekauft" and "abgeholt". */
const VERB_ENDING = /(?<=.{3}[dt])et$|(?<=.{3}[^aeiou])t$/;
const PARTICIPLE = /^(ab|an|auf|aus|ein|mit|nach|um|vor|zu|zuruck)?ge(?=.{4,}t$)/;

function stem(word: string): string {
  const first = stemmer(IRREGULAR.get(word) ?? word);
  return VERB_ENDING.test(first) ? stemmer(first.replace(PARTICIPLE, "$1").replace(VERB_ENDING, "")) : first;
}

const MORE_FUNCTION_WORDS = words(`
  dass wer wen wem wann warum wieso wohin woher worüber worum wovon womit wofür woran hast habt hattest hätte seid wäre
  wurde wurden kannst konnte müssen sollen wollten willst möchte beim ans unsere unserem unseren unserer schon mal
`);

const DATES: DateWords = {
  idioms: [
    ...DAY_FIRST,
    // "Morgen" is also the morning.
    [/\b(guten|am|jeden|den|heute|gestern|\w+tag|mittwoch) morgen\b/g, "$1"],
    [/\b(\d\d?)\. ?(?=jan|feb|mar|apr|mai|ju[nl]|aug|sep|okt|nov|dez)/g, "$1 "],
    [/\b(\w+tag|mittwoch)(?:morgen|vormittag|nachmittag|abend)\b/g, "$1"],
  ],
  glossary: glossaryOf(`
    january:januar,janner february:februar march:marz,maerz april may:mai june:juni july:juli august september
    october:oktober november december:dezember monday:montag tuesday:dienstag wednesday:mittwoch thursday:donnerstag
    friday:freitag saturday:samstag,sonnabend sunday:sonntag 2_days_ago:vorgestern yesterday:gestern today:heute
    tomorrow:morgen in_2_days:ubermorgen,uebermorgen night:nacht days:tag,tage,tagen weekend:wochenende week:woche
    weeks:wochen month:monat months:monate,monaten year:jahr years:jahre,jahren ago:vor in:in,im,seit,anfang,mitte,ende
    last:letzte,letzten,letzter,letztes,vorige,vorigen,voriges,vergangene,vergangenen,vergangenes
    this:diese,diesem,diesen,dieser,dieses next:nachste,nachsten,nachster,nachstes,kommende,kommenden,kommendes
    1:einem,einer 2:zwei 3:drei 4:vier 5:funf 6:sechs 7:sieben 8:acht 9:neun 10:zehn 14:vierzehn
  `),
};

export const german: Rules = {
  stem,
  functionWords: [...stopwords.filter((word) => word !== "weg"), ...MORE_FUNCTION_WORDS],
  everydayWords: words(
    "ich ist nicht und nein bitte danke vielen guten gerne genau zwei drei uhr gestern heute morgen",
  ),
  ownLetters: /[äöüß]/g,
  joinsWords: true,
  cues: {
    fillers: wordSet(
      "art arten sorte sache sachen ding dinge viele oft hoch genau eigentlich nochmal lautet",
    ),
    recap: wordSet(`
      gesprochen sprechen sprachen besprochen besprechen geredet reden redeten unterhalten gesagt sagte sagen sag
      erzahlt erzahle erzahl gefragt fragte erwahnt geschrieben passiert geschah geschehen gemacht los ging geht gab gibt
      gesprach gesprache thema themen alles erinnere erinnerst erinnern fasse fass zusammen zusammenfassung zeig zeige
      bitte hallo ok okay eigentlich nochmal steht stehen liegt ansteht geplant plane termin termine
    `),
    timeWords: wordSet(`
      januar janner februar marz april mai juni juli august september oktober november dezember
      montag dienstag mittwoch donnerstag freitag samstag sonnabend sonntag vorgestern gestern heute morgen ubermorgen
      letzte letzten letztes nachste nachsten nachstes neulich kurzlich woche wochen wochenende monat monaten jahr jahren
    `),
    subjects: wordSet("ich wir"),
    self: wordSet(
      "ich wir mich mir uns mein meine meinem meinen meiner meines unser unsere unserem unseren unserer",
    ),
    listener: wordSet("du dich dir dein deine deinem deinen deiner euch euer ihnen"),
    pastWord: /^(?:habe?|haben|bin|sind|war|waren|wurden?)$|[^aeiou]ten?$/,
    // Every noun has a capital. A name is one with no article, after a word that leads up to names.
    name: /(?<=\b(?:in|nach|aus|bei|von|mit|ist|hei(?:ß|ss)(?:e|t|en)|namens|Herrn?|Frau) [„"]?)\p{Lu}\p{Ll}/uy,
    wantsTime:
      /^\W*(?:(?:seit |bis |ab )?wann|wie lange)\b|\bwelche[mnrs]? (?:jahr|monat|woche|datum|tag|uhrzeit)\b|\bwie ?viel uhr\b/,
    wantsName:
      /^\W*(?:(?:mit |bei |von )?we[rnm]|wo|wohin|woher)\b|\bwelche[mnrs]? (?:stadt|ort|land|firma|titel)\b|\b(?:heiss(?:e|t|en)|hiess|namen?)\b/,
    assistantsWords:
      /\b(?:hast du|hattest du|du hast|du hattest|haben sie|hatten sie|sie haben|sie hatten)\b[^.?!]{0,120}\b(?:\w{0,8}ge\w{2,20}(?:t|en)|empfohlen|erklart|erwahnt|erzahlt)\b|\b(?:sagtest|meintest|empfahlst|schriebst) du\b|\bdu\b[^.?!]{0,120} (?:gesagt|empfohlen|vorgeschlagen|geraten|genannt) hast\b|\b(?:dein|ihr)e?[mnr]? (?:\w+ )?(?:rat|ratschlag|antwort|vorschlag|empfehlung|tipp|idee)\b/,
    lastTime:
      /\b(?:letzte|vorige)[nms]? (?:mal|gesprach|chat|unterhaltung|sitzung|telefonat)\b|\b(?:stehen ?geblieben|zuletzt (?:gesprochen|besprochen|geredet))\b/,
    dates: DATES,
    statements: {
      change: `jetzt, nun, inzwischen, mittlerweile, neuerdings, ab sofort, ab heute, ab, seit, künftig, zukünftig,
        in zukunft, nicht mehr, kein mehr, nur noch, statt, anstatt, stattdessen, doch, endlich, neu, neue, neuer, neues,
        neuen, neuem, alte, alter, altes, alten, ändern, ändere, geändert, wechseln, gewechselt, umgezogen, gezogen, umzug,
        umstellen, umgestellt, umgestiegen, verschieben, verschoben, verlegt, ersetzt, erhöhen, erhöht, gesenkt, reduziert,
        gekündigt, aufgehört, aufgegeben, verkauft, übernimmt, übernommen, angefangen, korrektur, runter, rauf`,
      lasting: `ich bin, wir sind, ich habe ein, ich habe eine, ich habe einen, heiße, heisse, heißt, heisst, mein name, wohne, wohnen, lebe,
        leben, arbeite, fahre, nutze, nutzen, benutze, verwende, verwenden, nehme, studiere, spreche, bevorzuge, lieber,
        am liebsten, mag, liebe, hasse, vertrage, esse, immer, nie, niemals, meistens, normalerweise, grundsätzlich, jeden,
        jede, jedes, nur, allergisch, geboren, geburtstag, ist mein, ist meine, ist unser, ist unsere, lautet, merk, merke`,
      passing: `hilfe, helfen, problem, fehler, fehlermeldung, kaputt, geht nicht, funktioniert nicht, klappt nicht,
        versuche, diesmal, ausnahmsweise, einmalig, vielleicht, eventuell, gerade`,
      confirms: `erledigt, geändert, aktualisiert, gespeichert, notiert, vermerkt, hinterlegt, eingetragen, umgestellt,
        korrigiert, angepasst, gebucht, eingerichtet, übernommen, verstanden, alles klar, jetzt, ab sofort, künftig,
        glückwunsch`,
      opensQuestion: `was, wann, wo, wohin, woher, wer, wen, wem, warum, wieso, weshalb, wie, wieviel, welche, welcher,
        welches, welchen, welchem, gibt es, gibts, kann ich, kann man, kannst du, können sie, könnt ihr, muss ich, soll ich,
        darf ich, habe ich, hast du, haben sie, ist das, ist es, geht das`,
      denies: "nein, nee, falsch, das stimmt nicht, stimmt nicht, das ist falsch, nicht ganz",
      connectives: "und, aber, also, auch",
      pointers:
        "es, dies, diese, dieser, dieses, dort, da, dann, damals, davon, dafür, dazu, damit, er, ihn, ihm, war das, ist das",
      courtesies: "bitte, danke, hallo, notiert",
      assent: `ja, gut, sehr, super, prima, perfekt, toll, klasse, vielen, dank, schön, gern, gerne, alles, klar, genau,
        passt, verstanden, gespeichert, tschüss, nochmal`,
      calendar: `januar, jänner, februar, märz, april, mai, juni, juli, august, september, oktober, november, dezember,
        montag, dienstag, mittwoch, donnerstag, freitag, samstag, sonntag, montags, dienstags, mittwochs, donnerstags,
        freitags, samstags, sonntags`,
      street: "straße, strasse, str, weg, platz, gasse, allee, adresse, anschrift",
      card: "karte, kreditkarte, visa, mastercard, amex, endziffern, endet auf, iban, konto",
      asksFor: {
        email: "email, e mail, mail, mailadresse",
        phone: "telefon, telefonnummer, handy, handynummer, rufnummer, nummer, mobilnummer",
        card: "karte, kreditkarte, iban, konto, bankverbindung, zahlungsart",
        address: "adresse, anschrift, lieferadresse, wohne, wohnen",
        url: "url, link, webseite, website, domain",
        money:
          "wie viel, wieviel, wie hoch, kostet, kosten, preis, zahle, betrag, budget, miete, gebühr, beitrag",
        date: "wann, datum, tag, termin, frist",
        time: "wann, uhr, uhrzeit",
        code: "nummer, kundennummer, kennzeichen, code, id",
      },
    },
  },
};
