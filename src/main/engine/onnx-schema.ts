import protobuf from 'protobufjs'

/** The fields of ONNX's ModelProto that the emitter writes, under their numbers in the standard. */
const SCHEMA = `
  syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; repeated Entry metadata = 14; }
  message Entry { optional string key = 1; optional string value = 2; }
  message Opset { optional int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
    repeated Value inputs = 11; repeated Value outputs = 12;
  }
  message Node { repeated string inputs = 1; repeated string outputs = 2; optional string op = 4; repeated Attribute attributes = 5; }
  message Attribute { optional string name = 1; optional int64 int = 3; repeated int64 ints = 8; optional int32 type = 20; }
  message Tensor { repeated int64 shape = 1; optional int32 dataType = 2; optional string name = 8; optional bytes data = 9; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 dataType = 1; optional Shape shape = 2; }
  message Shape { repeated Axis axes = 1; }
  message Axis { optional int64 length = 1; }
`

export const DATA_TYPE = { float: 1, int64: 7 }
export const ATTRIBUTE_TYPE = { int: 2, ints: 7 }

export function encodeModel(graph: object, facts: Record<string, string>): Uint8Array {
  const model = protobuf.parse(SCHEMA).root.lookupType('Model')
  const metadata = Object.entries(facts).map(([key, value]) => ({ key, value }))
  return model.encode({ metadata, irVersion: 8, opsets: [{ version: 18 }], graph }).finish()
}
