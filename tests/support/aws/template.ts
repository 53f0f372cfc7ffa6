import { readFileSync } from "node:fs";
import path from "node:path";
import { type CollectionTag, parse, type ScalarTag } from "yaml";
import type { Json } from "../json.ts";
import { ROOT } from "../programs.ts";

export interface FunctionRoute {
  method: string;
  /** In API Gateway's syntax, such as `/browser/{proxy+}`. */
  path: string;
}

export interface DeclaredFunction {
  /** The logical id, such as `AdminRowFunction`. */
  id: string;
  /** The binary's name, such as `admin_row`. */
  name: string;
  responseMode?: "stream" | "buffer";
  routes: FunctionRoute[];
}

const longName = (name: string): string => (name === "Ref" || name === "Condition" ? name : `Fn::${name}`);
const customTags = [
  ...["Ref", "Condition", "Sub", "GetAtt"].map((name): ScalarTag => ({
    tag: `!${name}`,
    resolve: (text) => ({ [longName(name)]: name === "GetAtt" ? text.split(".") : text }),
  })),
  ...["And", "Equals", "FindInMap", "If", "Join", "Not", "Or", "Split", "Sub"].map((name): CollectionTag => ({
    tag: `!${name}`,
    collection: "seq",
    resolve: (list) => ({ [longName(name)]: list.toJSON() }),
  })),
];

/** A CloudFormation template, with its short forms spelled out. */
export function readTemplate(file = "template.yaml"): Json {
  return parse(readFileSync(path.join(ROOT, file), "utf8"), { customTags });
}

export function resourcesOfType(template: Json, type: string): [id: string, resource: Json][] {
  return Object.entries<Json>(template.Resources).filter(([, resource]) => resource.Type === type);
}

export const FUNCTIONS: DeclaredFunction[] = resourcesOfType(readTemplate(), "AWS::Serverless::Function").map(
  ([id, { Properties }]) => ({
    id,
    name: path.basename(path.dirname(Properties.CodeUri)),
    responseMode: Properties.Environment.Variables.RESPONSE_MODE,
    routes: Object.values<Json>(Properties.Events ?? {})
      .filter((event) => event.Type === "Api")
      .map((event) => ({ method: event.Properties.Method, path: event.Properties.Path })),
  }),
);
