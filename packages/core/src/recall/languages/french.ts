import { stemmer } from "@orama/stemmers/french";
import { stopwords } from "@orama/stopwords/french";
import {
  basesOf,
  CAPITAL_IN_SENTENCE,
  DAY_FIRST,
  type DateWords,
  glossaryOf,
  type Rules,
  withEndings,
  wordSet,
  words,
} from "./rules.js";

const IRREGULAR = basesOf(`
  aller:vais,vas,allons,vont appeler:appelle,appelles,appellent boire:bu,buvons ecrire:ecris,ecrit,ecrivons
  envoyer:envoie,envoient lire:lu,lisons mettre:mis,mise ouvrir:ouvert,ouverte payer:paie,paient,paiement
  perdre:perds,perdu,perdue prendre:prend,prends,prenons,prenez,pris recevoir:recois,recoit,recu
  vendre:vends,vendu,vendue venir:viens,vient,venu,venue vivre:vis,vit,vivons,vecu voir:vois,voit,vu
`);

const stemByEndings = withEndings(stemmer, { ee: "ée", ees: "ées", iere: "ière", ieres: "ières" });
/** The stemmer leaves this of "habitons". */
const WE_ENDING = /(?<=.{5})e?on$/;

const MORE_FUNCTION_WORDS = words(`
  a où quand comment combien pourquoi quoi dont lequel laquelle ça si ni chez vers donc très déjà aussi être avoir
  peux peut pouvez dois doit jusqu plus
`);

const DATES: DateWords = {
  idioms: [
    ...DAY_FIRST,
    [/\bavant[- ]hier\b/g, "2 DAYS AGO"],
    [/\bapres[- ]demain\b/g, "IN 2 DAYS"],
    [/\baujourd['’ ]?hui\b|\bce (?:matin|midi|soir)\b|\bcet apres[- ]midi\b/g, "TODAY"],
    [/\bil y a\b/g, "AGO"],
    [/\bweek-end\b/g, "WEEKEND"],
    [/\b(?:1er|premier)\b/g, "1"],
  ],
  glossary: glossaryOf(`
    january:janvier february:fevrier march:mars april:avril may:mai june:juin july:juillet august:aout
    september:septembre october:octobre november:novembre december:decembre monday:lundi tuesday:mardi
    wednesday:mercredi thursday:jeudi friday:vendredi saturday:samedi sunday:dimanche yesterday:hier tomorrow:demain
    days:jour,jours weekend week:semaine weeks:semaines month:mois year:an,annee years:ans,annees
    in:dans,en,depuis,debut,mi,fin of:de last:dernier,derniere,passe,passee this:ce,cette next:prochain,prochaine
    1:un,une 2:deux 3:trois 4:quatre 5:cinq 6:six 7:sept 8:huit 9:neuf 10:dix 15:quinze
  `),
};

export const french: Rules = {
  stem: (word) => stemByEndings(IRREGULAR.get(word) ?? word).replace(WE_ENDING, ""),
  functionWords: [...stopwords.filter((word) => word !== ""), ...MORE_FUNCTION_WORDS],
  everydayWords: words(
    "suis nous vous avec oui merci beaucoup bonjour bonsoir salut plaît deux trois demain aujourd",
  ),
  ownLetters: /[èêîôûçœ]|é(?=e|s$)/g,
  cues: {
    fillers: wordSet("genre genres type types sorte sortes chose choses facon souvent exactement montant"),
    recap: wordSet(`
      parle parler parlions parlait discute discuter discutions dit dire dis disais raconte demande mentionne evoque
      aborde passe arrive fait faire conversation conversations sujet sujets chose choses quelque tout rappelle rappelez
      souviens souvenez resume resumer montre donne plait bonjour salut ok prevu prevus programme agenda rendez
    `),
    timeWords: wordSet(`
      janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre
      lundi mardi mercredi jeudi vendredi samedi dimanche hier aujourd demain dernier derniere prochain prochaine
      recemment semaine semaines weekend mois ans annee annees
    `),
    subjects: wordSet("je j nous on"),
    self: wordSet("je j nous me m moi mon ma mes notre nos"),
    listener: wordSet("tu te toi ton ta tes vous votre vos"),
    pastWord: /^(?:ai|avons|a|suis|sommes|viens|venons)$|(?:ais|ions)$/,
    name: CAPITAL_IN_SENTENCE,
    wantsTime:
      /\b(?:quand|combien de temps)\b|\bquel(?:le)? (?:est la |etait la )?(?:annee|mois|semaine|date|jour|heure)\b/,
    wantsName:
      /^\W*(?:(?:avec |chez |a |d['’])?(?:qui|ou))\b|\bquel(?:le)?s? (?:ville|pays|endroit|entreprise|societe|titre)s?\b|\b(?:noms?|prenom|appell?e(?:nt)?|appelait)\b/,
    assistantsWords:
      /\b(?:(?:as|avais)[- ]tu|(?:avez|aviez)[- ]vous|tu (?:m['’]|nous )?(?:as|avais)|vous (?:m['’]|nous )?(?:avez|aviez)) (?:\w+ )?(?:dit|conseille|recommande|propose|suggere|repondu|ecrit|donne|explique|indique|envoye|parle)\b|\b(?:ton|ta|tes|votre|vos) (?:\w+ )?(?:conseil|reponse|suggestion|recommandation|idee)/,
    lastTime:
      /\b(?:dernier|derniere|precedente?) (?:fois|conversation|discussion|echange|session|appel)\b|\ben etions[- ]nous\b|\bon en etait\b/,
    dates: DATES,
  },
};
