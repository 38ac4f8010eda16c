import { z } from 'zod';
import { ANALYSIS_SETTINGS, type AnalysisSettings, type Setting } from '../../shared/study/analysis-settings.ts';

function schemaOf(setting: Setting): z.ZodType {
  switch (setting.kind) {
    case 'choice':
      return z.enum(setting.choices).default(setting.default);
    case 'probability':
      return z.number().gt(0, 'must be above 0').lt(1, 'must be below 1').default(setting.default);
    case 'name':
      // YAML reads the names 1 and true as a number and a truth value.
      return z
        .union([z.string().min(1, 'must not be empty'), z.number(), z.boolean()], { error: 'must be a name' })
        .transform(String)
        .optional();
  }
}

type Written = Partial<Omit<AnalysisSettings, 'positive'>> & { positive?: string | number | boolean };

export const analysisSchema = z.strictObject(
  Object.fromEntries(
    Object.entries(ANALYSIS_SETTINGS).map(([key, setting]) => [key, schemaOf(setting).describe(setting.about)]),
  ),
) as z.ZodType as z.ZodType<AnalysisSettings, Written>;
