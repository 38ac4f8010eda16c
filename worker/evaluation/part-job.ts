import { InputError } from '../../shared/errors.ts';
import { builtInMethods } from './methods.ts';
import { type PartJob, type PartReply, Selecting } from './selecting.ts';

export async function selectPart({ spec, scope, classes }: PartJob): Promise<PartReply> {
  try {
    return { selection: await new Selecting({ methods: builtInMethods, classes }).select(spec, scope) };
  } catch (error) {
    // An error loses its class between threads.
    if (error instanceof InputError) return { refusal: error.message };
    throw error;
  }
}
