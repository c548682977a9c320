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
    statements: {
      change: `maintenant, désormais, dorénavant, à présent, à partir, à l avenir, depuis, finalement, enfin, en fait, plutôt,
        au lieu, à la place, plus de, plus du tout, suis plus, ai plus, est plus, nouveau, nouvel, nouvelle, nouveaux,
        nouvelles, ancien, ancienne, change, changer, changez, changement, déménagé, déménage, déménagement, emménagé,
        passe, passer, passez, passée, passés, remplace, remplacer, remplacée, reporté, reportée, décalé, décalée, déplacé,
        avancé, augmenté, baissé, réduit, arrêté, quitté, vendu, résilié, repris, commencé, modifier, modifiez, correction`,
      lasting: `je suis, nous sommes, j ai un, j ai une, appelle, mon nom, habite, habitons, je vis, je travaille, je conduis,
        utilise, utilisons, je prends, étudie, je parle, préfère, préférons, j aime, j adore, déteste, je ne mange,
        toujours, jamais, d habitude, en général, chaque, tous les, toutes les, uniquement, préféré, préférée, allergique,
        née, anniversaire, est mon, est ma, est notre, retiens, retenez, note que, notez`,
      passing: `aide, aider, problème, souci, erreur, panne, cassé, marche pas, fonctionne pas, arrive pas, essaie,
        cette fois, exceptionnellement, peut être`,
      confirms: `c est fait, noté, notée, enregistré, enregistrée, mis à jour, mise à jour, modifié, modifiée, changé,
        corrigé, ajouté, remplacé, réservé, entendu, compris, désormais, maintenant, dorénavant, félicitations`,
      opensQuestion: `quel, quelle, quels, quelles, quand, où, qui, que, qu est, quoi, pourquoi, comment, combien, est ce,
        c est quoi, puis je, peux tu, pouvez vous, dois je, faut il, y a t il, avez vous, as tu`,
      denies: "non, faux, c est faux, pas du tout, pas tout à fait, ce n est pas, en fait",
      connectives: "et, mais, donc, alors, aussi",
      pointers: "ça, cela, ceci, celui, celle, ceux, celles, il, elle, ils, elles, lui, y, c était",
      courtesies: "merci, bonjour, bonsoir, salut, svp, stp",
      assent: `oui, ouais, d, accord, parfait, super, génial, très, bien, beaucoup, top, nickel, c, est, noté, entendu,
        compris, voilà, au, revoir, s, il, vous, te, plaît, exactement`,
      calendar: `janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre, lundi,
        mardi, mercredi, jeudi, vendredi, samedi, dimanche`,
      street: "rue, avenue, av, boulevard, bd, place, chemin, allée, impasse, quai, route, adresse",
      card: "carte, visa, mastercard, amex, iban, rib, se termine par, finissant par, finit par",
      asksFor: {
        email: "email, e mail, mail, courriel",
        phone: "téléphone, portable, mobile, numéro, joindre",
        card: "carte, iban, rib, moyen de paiement",
        address: "adresse, habite, habitons, livraison, livrer",
        url: "url, lien, site, domaine",
        money: "combien, prix, coût, coûte, montant, budget, loyer, tarif, salaire",
        date: "quand, date, jour, échéance",
        time: "quand, heure",
        code: "numéro, code, référence, identifiant",
      },
    },
  },
};
