import { createRequire } from 'node:module';
import { type Font, openSync } from 'fontkit';
import { InputError, messageOf } from '../../../shared/errors.ts';

const BUILT_IN = '@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf';

const opened = new Map<string, Font>();

function open(file: string): Font {
  try {
    const font = opened.get(file) ?? openSync(file);
    if ('fonts' in font) throw new Error('it is a collection of fonts');
    opened.set(file, font);
    return font;
  } catch (error) {
    throw new InputError(`PROTOSIFT_FONT must name a .ttf or .otf file: ${messageOf(error)}`, { file });
  }
}

let builtInFile: string | undefined;

export function lacking(font: Font, text: string): string[] {
  return [...text].filter((character) => !font.hasGlyphForCodePoint(character.codePointAt(0) as number));
}

/** Arimo, which has Latin, Greek and Cyrillic letters; for other text, the user's font if there is one. */
export function fontFor(text: string): Font {
  builtInFile ??= createRequire(import.meta.url).resolve(BUILT_IN);
  const [builtIn, own] = [open(builtInFile), process.env.PROTOSIFT_FONT];
  return own && lacking(builtIn, text).length > 0 ? open(own) : builtIn;
}
