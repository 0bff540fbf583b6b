package io.verbena.verbs;

/**
 * The sizes, offsets and codes of {@code infiniband/verbs.h} on 64-bit little-endian Linux. {@code
 * AbiTest} holds every one against the header.
 */
final class Abi {
  static final int CONTEXT_POLL_CQ = 96;
  static final int CONTEXT_REQ_NOTIFY_CQ = 104;
  static final int CONTEXT_POST_SRQ_RECV = 168;
  static final int CONTEXT_POST_SEND = 208;
  static final int CONTEXT_POST_RECV = 216;
  static final int CONTEXT_ASYNC_FD = 268;
  static final int CHANNEL_FD = 8;
  static final int QP_NUMBER = 52;
  static final int MR_LKEY = 36;
  static final int MR_RKEY = 40;

  static final int DEVICE_MAX_MR_SIZE = 80;
  static final int DEVICE_MAX_QP = 108;
  static final int DEVICE_MAX_QP_RD_ATOM = 144;
  static final int DEVICE_MAX_QP_INIT_RD_ATOM = 156;
  static final int DEVICE_ATOMIC_CAP = 164;
  static final int DEVICE_PORT_COUNT = 227;
  static final int ATOMIC_NONE = 0;

  static final int PORT_STATE = 0;
  static final int PORT_ACTIVE_MTU = 8;
  static final int PORT_GID_COUNT = 12;
  static final int PORT_MAX_MESSAGE = 20;
  static final int PORT_LID = 34;
  static final int PORT_WIDTH = 43;
  static final int PORT_SPEED = 44;
  static final int PORT_LINK_LAYER = 46;
  static final int PORT_FLAGS = 47;
  static final int STATE_INIT = 2;
  static final int STATE_ARMED = 3;
  static final int STATE_ACTIVE = 4;
  static final int LINK_LAYER_ETHERNET = 2;
  static final int GRH_REQUIRED = 1;
  static final int MTU_256 = 1;

  static final int GID_ENTRY_TYPE = 24;
  static final int GID_ENTRY_BYTES = 32;
  static final int GID_INFINIBAND = 0;
  static final int GID_ROCE_V1 = 1;
  static final int GID_ROCE_V2 = 2;

  static final int ROUTE_GID = 0;
  static final int ROUTE_GID_INDEX = 20;
  static final int ROUTE_HOP_LIMIT = 21;
  static final int ROUTE_LID = 24;
  static final int ROUTE_IS_GLOBAL = 29;
  static final int ROUTE_PORT = 30;
  static final int GRH_BYTES = 40;

  static final int SRQ_MAX_WR = 8;
  static final int SRQ_MAX_SGE = 12;

  static final int INIT_SEND_CQ = 8;
  static final int INIT_RECV_CQ = 16;
  static final int INIT_SRQ = 24;
  static final int INIT_MAX_SEND_WR = 32;
  static final int INIT_MAX_RECV_WR = 36;
  static final int INIT_MAX_SEND_SGE = 40;
  static final int INIT_MAX_RECV_SGE = 44;
  static final int INIT_MAX_INLINE = 48;
  static final int INIT_TYPE = 52;
  static final int TYPE_RC = 2;
  static final int TYPE_UD = 4;

  static final int ATTR_STATE = 0;
  static final int ATTR_PATH_MTU = 8;
  static final int ATTR_QKEY = 16;
  static final int ATTR_RQ_PSN = 20;
  static final int ATTR_SQ_PSN = 24;
  static final int ATTR_DEST_QPN = 28;
  static final int ATTR_ACCESS = 32;
  static final int ATTR_ROUTE = 56;
  static final int ATTR_MAX_RD_ATOMIC = 126;
  static final int ATTR_MAX_DEST_RD_ATOMIC = 127;
  static final int ATTR_MIN_RNR_TIMER = 128;
  static final int ATTR_PORT = 129;
  static final int ATTR_TIMEOUT = 130;
  static final int ATTR_RETRY_COUNT = 131;
  static final int ATTR_RNR_RETRY = 132;
  static final int QPS_INIT = 1;
  static final int QPS_RTR = 2;
  static final int QPS_RTS = 3;

  static final int MASK_STATE = 1;
  static final int MASK_ACCESS = 1 << 3;
  static final int MASK_PKEY_INDEX = 1 << 4;
  static final int MASK_PORT = 1 << 5;
  static final int MASK_QKEY = 1 << 6;
  static final int MASK_ROUTE = 1 << 7;
  static final int MASK_PATH_MTU = 1 << 8;
  static final int MASK_TIMEOUT = 1 << 9;
  static final int MASK_RETRY_COUNT = 1 << 10;
  static final int MASK_RNR_RETRY = 1 << 11;
  static final int MASK_RQ_PSN = 1 << 12;
  static final int MASK_MAX_RD_ATOMIC = 1 << 13;
  static final int MASK_MIN_RNR_TIMER = 1 << 15;
  static final int MASK_SQ_PSN = 1 << 16;
  static final int MASK_MAX_DEST_RD_ATOMIC = 1 << 17;
  static final int MASK_DEST_QPN = 1 << 20;

  static final int LOCAL_WRITE = 1;
  static final int REMOTE_WRITE = 2;
  static final int REMOTE_READ = 4;
  static final int REMOTE_ATOMIC = 8;

  static final int SGE_ADDRESS = 0;
  static final int SGE_LENGTH = 8;
  static final int SGE_KEY = 12;
  static final int SGE_BYTES = 16;

  static final int SEND_ID = 0;
  static final int SEND_NEXT = 8;
  static final int SEND_SGE = 16;
  static final int SEND_SGE_COUNT = 24;
  static final int SEND_OPCODE = 28;
  static final int SEND_FLAGS = 32;
  static final int SEND_IMMEDIATE = 36;
  static final int SEND_REMOTE = 40;
  static final int SEND_REMOTE_KEY = 48;
  static final int SEND_ATOMIC_OPERAND = 48;
  static final int SEND_ATOMIC_SWAP = 56;
  static final int SEND_ATOMIC_KEY = 64;
  static final int SEND_UD_ROUTE = 40;
  static final int SEND_UD_QPN = 48;
  static final int SEND_UD_QKEY = 52;
  static final int SEND_BYTES = 128;

  static final int WRITE = 0;
  static final int SEND = 2;
  static final int SEND_WITH_IMMEDIATE = 3;
  static final int READ = 4;
  static final int COMPARE_AND_SWAP = 5;
  static final int FETCH_AND_ADD = 6;
  static final int SIGNALLED = 2;
  static final int INLINE = 8;

  static final int RECEIVE_ID = 0;
  static final int RECEIVE_NEXT = 8;
  static final int RECEIVE_SGE = 16;
  static final int RECEIVE_SGE_COUNT = 24;
  static final int RECEIVE_BYTES = 32;

  static final int WC_ID = 0;
  static final int WC_STATUS = 8;
  static final int WC_VENDOR_ERROR = 16;
  static final int WC_LENGTH = 20;
  static final int WC_IMMEDIATE = 24;
  static final int WC_QP_NUMBER = 28;
  static final int WC_BYTES = 48;

  static final int SUCCESS = 0;
  static final int LOCAL_LENGTH_ERROR = 1;
  static final int LOCAL_PROTECTION_ERROR = 4;
  static final int FLUSHED = 5;
  static final int REMOTE_INVALID_REQUEST = 9;
  static final int REMOTE_ACCESS_ERROR = 10;
  static final int REMOTE_OPERATION_ERROR = 11;
  static final int RETRIES_EXCEEDED = 12;

  static final int EVENT_ELEMENT = 0;
  static final int EVENT_TYPE = 8;
  static final int CQ_ERROR = 0;
  static final int QP_FATAL = 1;
  static final int QP_REQUEST_ERROR = 2;
  static final int QP_ACCESS_ERROR = 3;
  static final int COMMUNICATION_ESTABLISHED = 4;
  static final int SQ_DRAINED = 5;
  static final int PATH_MIGRATED = 6;
  static final int PATH_MIGRATION_ERROR = 7;
  static final int DEVICE_FATAL = 8;
  static final int PORT_ACTIVE = 9;
  static final int PORT_ERROR = 10;
  static final int LID_CHANGE = 11;
  static final int PKEY_CHANGE = 12;
  static final int SM_CHANGE = 13;
  static final int SRQ_ERROR = 14;
  static final int SRQ_LIMIT_REACHED = 15;
  static final int LAST_WQE_REACHED = 16;
  static final int CLIENT_REREGISTER = 17;
  static final int GID_CHANGE = 18;

  private Abi() {}
}
