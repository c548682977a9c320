import { stemmer } from "@orama/stemmers/french";
import { stopwords } from "@orama/stopwords/french";
import { basesOf, CAPITAL_IN_SENTENCE, type Rules, withEndings, wordSet, words } from "./rules.js";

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
  peux peut pouvez dois doit jusqu
`);

export const french: Rules = {
  stem: (word) => stemByEndings(IRREGULAR.get(word) ?? word).replace(WE_ENDING, ""),
  functionWords: [...stopwords.filter((word) => word !== ""), ...MORE_FUNCTION_WORDS],
  everydayWords: words(
    "oui non merci beaucoup bonjour bonsoir salut plaît accord parfait bien deux trois hui",
  ),
  ownLetters: /[èêçœ]|é(?=e|s$)/g,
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
      recemment semaine semaines weekend mois an ans annee annees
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
  },
};
