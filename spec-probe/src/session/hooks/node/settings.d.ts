// Casewise writes `../settings.json` at run time, in hooks.rs.
declare module "*/settings.json" {
  export const port: number;
  export const token: string;
  export const replay: boolean;
  export const recordedPorts: number[];
  export const maxBody: number;
}
