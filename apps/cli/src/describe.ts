export * from "@hstar/report/describe";
