import { stemmer } from "@orama/stemmers/spanish";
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
  costar:cuesta,cuestan decir:digo,dice,dije,dijo,dijiste,dicho dormir:duermo,duerme empezar:empiezo,empieza,empece
  escribir:escrito jugar:juego,juega pedir:pido,pide,pidio perder:pierdo,pierde poner:pongo,puse,puso
  preferir:prefiero,prefiere querer:quiero,quiere,quise recomendar:recomiendo,recomienda,recomiendas
  venir:vengo,viene,vienen volver:vuelvo,vuelve devolver:devuelvo,devuelve,devuelto
`);

const stemByEndings = withEndings(stemmer, { acion: "ación", ucion: "ución" });

/** The library's list runs to nouns and verbs, such as "trabajo" and "cuenta". */
const FUNCTION_WORDS = words(`
  el la los las lo un una unos unas al del de a en con sin por para desde hasta entre sobre hacia tras y e o u ni pero
  que si sí no ya muy más mas tan también porque como cuando donde cual cuales quien quienes
  qué cómo cuándo dónde adónde cuál cuáles quién quiénes cuánto cuánta cuántos cuántas
  yo tú tu él ella ellos ellas usted ustedes nosotros nosotras me te se nos os le les mí mi mis ti tus su sus
  nuestro nuestra nuestros nuestras este esta esto estos estas ese esa eso esos esas algo algún alguna aquí ahí así aún
  es son soy eres somos era eran fue fui fueron ser sido está están estoy estás estamos estaba estar
  he has ha hemos han hay había tengo tienes tiene tenemos tienen tenía puedo puedes puede
`);

const DATES: DateWords = {
  idioms: [
    ...DAY_FIRST,
    [/\bpasado manana\b/g, "IN 2 DAYS"],
    [/\bantes de ayer\b/g, "2 DAYS AGO"],
    [/\besta (?:manana|tarde|noche)\b/g, "TODAY"],
    // "Mañana" is also the morning.
    [/\b(?:la|cada|una) manana\b/g, " "],
    [/\b(?:fin de semana|finde)\b/g, "WEEKEND"],
    [/\bdentro de\b/g, "IN"],
    [/\bque viene\b/g, "NEXT"],
    [/ del? (?=\d{4}\b)/g, " "],
  ],
  glossary: glossaryOf(`
    january:enero february:febrero march:marzo april:abril may:mayo june:junio july:julio august:agosto
    september:septiembre october:octubre november:noviembre december:diciembre monday:lunes tuesday:martes
    wednesday:miercoles thursday:jueves friday:viernes saturday:sabado sunday:domingo 2_days_ago:anteayer,antier
    yesterday:ayer,anoche today:hoy tomorrow:manana days:dia,dias week:semana weeks:semanas month:mes months:meses
    year:ano years:anos ago:hace in:en,desde of:de last:pasado,pasada this:este,esta next:proximo,proxima
    1:un,una,uno,primero 2:dos 3:tres 4:cuatro 5:cinco 6:seis 7:siete 8:ocho 9:nueve 10:diez 15:quince
  `),
};

export const spanish: Rules = {
  stem: (word) => stemByEndings(IRREGULAR.get(word) ?? word),
  functionWords: FUNCTION_WORDS,
  everydayWords: words("gracias muchas hola bueno buenas perfecto ahora días ayer hoy mañana"),
  ownLetters: /[ñ¿¡]|ó(?=n?$)|í(?=a)/g,
  cues: {
    fillers: wordSet("tipo tipos clase cosa cosas manera forma mucho muchos exactamente suelo"),
    recap: wordSet(`
      hablamos hablado hablar hable hablando hablabamos conversamos charlamos comentamos comente discutimos tratamos
      dije dijiste dijimos dicho conte contado pregunte mencione paso pasado ocurrio sucedio hice hicimos hecho hacer
      estuvimos conversacion conversaciones tema temas cosa cosas todo recuerdame recuerdas resume resumen dime
      muestrame favor hola ok vale plan planes previsto programado agenda cita citas toca
    `),
    timeWords: wordSet(`
      enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
      lunes martes miercoles jueves viernes sabado domingo anteayer ayer anoche hoy manana hace pasado pasada proximo
      proxima recientemente semana semanas mes meses ano anos
    `),
    subjects: new Set(),
    self: wordSet("yo me mi mis conmigo nos nosotros nosotras nuestro nuestra tengo soy estoy he hemos"),
    listener: wordSet("tu tus te ti contigo usted ustedes"),
    pastWord: /^(?:he|hemos|fui|fuimos|tuve|estuve|hice|acabo)$|^(?!porqué|café|aquí).{3,}[éí]$/,
    name: CAPITAL_IN_SENTENCE,
    wantsTime:
      /^\W*(?:(?:desde |hasta |para )?cuando|cuanto tiempo)\b|\bque (?:ano|mes|semana|fecha|dia|hora)\b/,
    wantsName:
      /^\W*(?:(?:con |de |a |en )?(?:quien|quienes|donde)|adonde)\b|\bque (?:ciudad|pueblo|pais|lugar|empresa|titulo)\b|\b(?:nombres?|llam(?:o|a|an|aba))\b/,
    assistantsWords:
      /\b(?:dij|recomend|sugir|suger|aconsej|propus|respond|escrib|explic|mencion|coment|indic|envi|d)[ai]ste\b|\b(?:has|habias) (?:dicho|escrito|propuesto|\w+[ai]do)\b|\busted (?:me )?(?:dijo|recomendo|sugirio)\b|\b(?:tus?|sus?) (?:\w+ )?(?:consejo|respuesta|sugerencia|recomendacion|idea)/,
    lastTime:
      /\bultima (?:vez|conversacion|charla|sesion|llamada)\b|\b(?:vez|conversacion|charla|sesion) (?:anterior|pasada)\b|\b(?:nos quedamos|lo dejamos)\b/,
    dates: DATES,
    statements: {
      change: `ahora, ya no, a partir, desde, en adelante, al final, finalmente, por fin, en realidad, en vez, en lugar, mejor,
        nuevo, nueva, nuevos, nuevas, antiguo, antigua, viejo, vieja, cambio, cambia, cambiar, cambié, cambiado, cambiamos,
        cámbiame, cámbialo, mudé, mudado, mudamos, mudanza, pasé, pasamos, pásame, pasado a, sustituye, reemplazado,
        aplazado, retrasado, adelantado, movido, sube, subió, subido, baja, bajó, bajado, dejé, dejado, dejamos, vendí,
        vendido, jubilado, jubiló, empecé, empezado, actualiza, corrección`,
      lasting: `soy, somos, tengo un, tengo una, tenemos un, tenemos una, me llamo, se llama, mi nombre, vivo, vivimos, trabajo,
        conduzco, uso, usamos, tomo, estudio, hablo, prefiero, preferimos, me gusta, me gustan, me encanta, odio, no como,
        siempre, nunca, normalmente, suelo, cada, todos los, todas las, solo, favorito, favorita, alérgico, alérgica, nací,
        cumpleaños, es mi, es nuestro, es nuestra, recuerda, apunta, ten en cuenta`,
      passing: `ayuda, ayudar, problema, error, fallo, falla, roto, no funciona, no me deja, intento, esta vez, quizá, quizás,
        tal vez, a lo mejor`,
      confirms: `hecho, listo, actualizado, actualizada, cambiado, cambiada, guardado, guardada, anotado, anotada, apuntado,
        registrado, registrada, corregido, añadido, reservado, entendido, tomo nota, queda, ahora, a partir, enhorabuena`,
      opensQuestion: `cuál, cuáles, cuándo, dónde, adónde, quién, quiénes, cuánto, cuánta, cuántos, cuántas, cómo, qué,
        por qué, a qué, en qué, puedo, puedes, podéis, se puede`,
      denies: "no es, no era, no no, eso no, está mal, incorrecto, en realidad, para nada",
      connectives: "y, pero, entonces, también",
      pointers: "eso, esto, ese, esa, esos, esas, aquello, ahí, allí, entonces, ella, ellos, ellas",
      courtesies: "gracias, hola, porfa",
      assent: `sí, vale, bueno, bien, muy, perfecto, genial, estupendo, claro, muchas, mil, por, favor, de, acuerdo, nada,
        entendido, anotado, adiós, exactamente`,
      calendar: `enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre, diciembre, lunes,
        martes, miércoles, jueves, viernes, sábado, domingo, sábados, domingos`,
      street: "calle, avenida, avda, plaza, paseo, camino, carretera, ronda, piso, dirección",
      card: "tarjeta, visa, mastercard, amex, iban, termina en, terminada en, acaba en, acabada en",
      asksFor: {
        email: "email, e mail, mail, correo",
        phone: "teléfono, móvil, celular, número",
        card: "tarjeta, iban, cuenta bancaria, forma de pago",
        address: "dirección, domicilio, vivo, vivimos, envío, entrega",
        url: "url, enlace, web, dominio",
        money: "cuánto, precio, cuesta, importe, presupuesto, alquiler, cuota, sueldo",
        date: "cuándo, fecha, día, plazo",
        time: "cuándo, hora",
        code: "número, código, referencia",
      },
    },
  },
};
