import { createRequire } from 'node:module';
import { type Font, type GlyphRun, openSync } from 'fontkit';
import { InputError, messageOf } from '../../../shared/errors.ts';

const BUILT_IN = '@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf';

const MOST_LAYOUTS = 10_000;

const opened = new Map<string, Font>();

/** Every figure shows the same words and numbers, and shaping them is much of the work of a PDF. */
function rememberingLayouts(font: Font): Font {
  const runs = new Map<string, GlyphRun>();
  const layout = (text: string): GlyphRun => {
    const run = runs.get(text) ?? font.layout(text);
    if (runs.size < MOST_LAYOUTS) runs.set(text, run);
    // PDFKit scales the positions that it is given.
    return Object.create(run, { positions: { value: run.positions.map((position) => ({ ...position })) } });
  };
  return Object.create(font, { layout: { value: layout } });
}

function open(file: string): Font {
  const known = opened.get(file);
  if (known) return known;
  try {
    const font = openSync(file);
    if ('fonts' in font) throw new Error('it is a collection of fonts');
    opened.set(file, rememberingLayouts(font));
    return open(file);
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
